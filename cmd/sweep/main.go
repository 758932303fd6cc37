// Command sweep runs hyperparameter sweeps and answers questions about their results.
package main

import "os"

func main() { os.Exit(run(os.Args)) }
