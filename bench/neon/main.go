// Command neon estimates how near the inner loops of the NEON matrix products come to a core's peak.
//
// It measures nothing. It hands the loops, as Go assembles them, to llvm-mca's models of some cores, which assume
// that every load hits the first-level cache. The peak is the same model's speed on the loop's multiply-adds alone.
// LLVM models every Apple core as the A7, which has fewer vector units than an M1.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const vecPackage = "github.com/sweep/sweep/internal/maths/vec"

var (
	llvm = flag.String("llvm", "-19", "what follows llvm-mca and llvm-objdump in their names")

	cores   = []string{"apple-m1", "neoverse-n1", "neoverse-v1", "neoverse-v2"}
	kernels = []string{"shared4NEON", "laneWise4NEON"}
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	folder, err := os.MkdirTemp("", "sweep-neon")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	binary := filepath.Join(folder, "vec.test")
	build := exec.Command("go", "test", "-c", "-o", binary, vecPackage)
	build.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0")
	if _, err := output(build); err != nil {
		return err
	}

	fmt.Println("| Kernel | Model | Cycles a round | Its multiply-adds alone | Estimated % of peak |")
	fmt.Println("|---|---|---|---|---|")
	for _, kernel := range kernels {
		loop, err := innerLoop(binary, kernel)
		if err != nil {
			return err
		}
		for _, core := range cores {
			if err := printEstimate(kernel, core, loop); err != nil {
				return err
			}
		}
	}
	return nil
}

func printEstimate(kernel, core string, loop []string) error {
	whole, err := cycles(core, loop)
	if err != nil {
		return err
	}
	peak, err := cycles(core, multiplyAdds(loop))
	if err != nil {
		return err
	}
	fmt.Printf("| %s | %s | %.1f | %.1f | %.0f |\n", kernel, core, whole, peak, 100*peak/whole)
	return nil
}

var (
	instructionLine = regexp.MustCompile(`(?m)^ *([0-9a-f]+):\s+(.*)$`)
	loopEnd         = regexp.MustCompile(`^b\.gt\s+0x([0-9a-f]+)`)
)

// innerLoop returns the instructions of the first loop in a function, which is that of its tallest tile.
func innerLoop(binary, function string) ([]string, error) {
	symbol := "--disassemble-symbols=" + vecPackage + "." + function + ".abi0"
	listing, err := output(exec.Command("llvm-objdump"+*llvm, symbol, "--no-show-raw-insn", binary))
	if err != nil {
		return nil, err
	}
	var addresses, instructions []string
	for _, line := range instructionLine.FindAllStringSubmatch(listing, -1) {
		if jump := loopEnd.FindStringSubmatch(line[2]); jump != nil && slices.Contains(addresses, jump[1]) {
			return append(instructions[slices.Index(addresses, jump[1]):], "b.gt ."), nil
		}
		addresses = append(addresses, line[1])
		instructions = append(instructions, line[2])
	}
	return nil, fmt.Errorf("%s has no loop", function)
}

func multiplyAdds(loop []string) []string {
	isOther := func(instruction string) bool { return !strings.HasPrefix(instruction, "fmla") }
	return slices.DeleteFunc(slices.Clone(loop), isOther)
}

var totalCycles = regexp.MustCompile(`Total Cycles:\s+(\d+)`)

// cycles returns how long one round of a loop takes on a model.
func cycles(core string, loop []string) (float64, error) {
	const rounds = 1000
	mca := exec.Command("llvm-mca"+*llvm, "-mtriple=aarch64", "-mcpu="+core, fmt.Sprint("-iterations=", rounds))
	mca.Stdin = strings.NewReader(strings.Join(loop, "\n"))
	report, err := output(mca)
	if err != nil {
		return 0, err
	}
	match := totalCycles.FindStringSubmatch(report)
	if match == nil {
		return 0, errors.New("llvm-mca reported no cycles")
	}
	total, err := strconv.ParseFloat(match[1], 64)
	return total / rounds, err
}

func output(command *exec.Cmd) (string, error) {
	command.Stderr = os.Stderr
	text, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", command.Args[0], err)
	}
	return string(text), nil
}
