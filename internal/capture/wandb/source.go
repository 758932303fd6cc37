// Package wandb captures what a program logs with the Weights & Biases client, by standing in for its server.
package wandb

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/capture"
	"github.com/sweep/sweep/internal/capture/inject"
	"github.com/sweep/sweep/internal/capture/loopback"
	"github.com/sweep/sweep/internal/support/paths"
)

const (
	howToTurnOff = "leave wandb out of `capture` (`--capture` for track)"
	takeOver     = "sweep is recording wandb's calls, and nothing is sent to W&B; to turn this off, " +
		howToTurnOff + "."
)

// A Source captures the wandb calls of programs. The zero value is ready.
type Source struct {
	server loopback.Server
	hooks  inject.Hooks

	mutex   sync.Mutex
	scratch string // a private folder for the files that clients read; made when it is first needed
}

var _ capture.Source = (*Source)(nil)

// A program is one attached run, with all that its clients have sent.
type program struct {
	run      capture.Run
	attached time.Time
	// host is what its clients take for the machine's name. It tells their folders from those of other runs.
	host string

	mutex     sync.Mutex
	address   string
	requests  int // how many have begun or extended a session
	runs      []*clientRun
	artifacts []*artifact
	curves    curves
}

// Attach points the program's wandb at us. It writes nothing to the run's folder.
func (s *Source) Attach(run capture.Run) (env []string, detach func() error, err error) {
	run.Folder, err = filepath.Abs(run.Folder) // the program may change its folder
	if err != nil {
		return nil, nil, err
	}
	if err := os.MkdirAll(run.Folder, 0o777); err != nil { // the client expects it
		return nil, nil, err
	}
	scratch, err := s.scratchFolder()
	if err != nil {
		return nil, nil, err
	}
	p := &program{run: run, attached: time.Now(), host: "sweep-" + rand.Text(), curves: curves{sink: run.Sink}}
	files := clientFiles{
		params: filepath.Join(scratch, p.host+".yaml"),
		netrc:  filepath.Join(scratch, p.host+".netrc"),
	}
	if err := files.write(run); err != nil {
		return nil, nil, fmt.Errorf("cannot prepare wandb's settings: %w", err)
	}
	address, stopServing, err := s.server.Attach(p)
	if err != nil {
		files.remove()
		return nil, nil, err
	}
	p.mutex.Lock()
	p.address = address
	p.mutex.Unlock()

	hookEnv, stopWatching := s.watchDisabled(p)
	detach = func() error {
		stopServing()
		files.remove()
		stopWatching()
		return p.finish()
	}
	return append(p.environment(files), hookEnv...), detach, nil
}

func (s *Source) scratchFolder() (string, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	// In a long sweep, the system may clear out temporary files.
	if _, err := os.Stat(s.scratch); err == nil {
		return s.scratch, nil
	}
	folder, err := os.MkdirTemp("", "sweep-wandb-")
	if err != nil {
		return "", fmt.Errorf("cannot prepare wandb's settings: %w", err)
	}
	s.scratch, err = filepath.Abs(folder)
	return s.scratch, err
}

// Close stops listening, and removes the files that clients read.
func (s *Source) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	err := errors.Join(s.server.Close(), s.hooks.Close(), paths.RemoveAll(s.scratch))
	s.scratch = ""
	return err
}

// finish reports what is left once the program has ended.
func (p *program) finish() error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	leftErr := p.collectLeftovers()
	for _, run := range p.runs {
		run.cutShort = !run.ended
		p.reportEnd(run)
	}
	p.curves.finish()
	return errors.Join(leftErr, p.saveUnfinished())
}
