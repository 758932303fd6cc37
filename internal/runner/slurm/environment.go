package slurm

import (
	"os"
	"slices"
	"strings"
)

// Slurm's commands take defaults from the environment, and sbatch hands it on to the job. In this file's lists an
// entry is the start of NAME=VALUE.

// queryDefaults could hide our jobs from squeue, or spare them from scancel.
var queryDefaults = []string{"SQUEUE_", "SCANCEL_", "SLURM_CLUSTERS="}

// reservedDefaults stand for the reservedOptions.
var reservedDefaults = []string{
	"SBATCH_ARRAY_INX=", "SBATCH_JOB_NAME=", "SBATCH_OUTPUT=", "SBATCH_ERROR=", "SBATCH_WAIT=",
}

// gpuDefaults would add to the GPUs that an option asks for, or clash with it, since sbatch has several ways to ask.
var gpuDefaults = []string{
	"SBATCH_GPUS=", "SBATCH_GPUS_PER_NODE=", "SBATCH_GPUS_PER_SOCKET=", "SBATCH_GPUS_PER_TASK=", "SBATCH_GRES=gpu",
}

// allocationVariables describe the allocation that this process runs in. Slurm sets only some of them anew in a job,
// whose srun, MPI or CUDA would take the rest for its own.
var allocationVariables = []string{
	"SLURM_", "SLURMD_", "SRUN_", "SBATCH_MEM_BIND", "PMI_", "PMIX_",
	"CUDA_VISIBLE_DEVICES=", "ROCR_VISIBLE_DEVICES=", "GPU_DEVICE_ORDINAL=", "ZE_AFFINITY_MASK=",
}

// siteSettings look like allocationVariables, but hold for every job.
var siteSettings = []string{"SLURM_CONF=", "SLURM_CONF_SERVER=", "SLURM_JWT=", "SLURM_CLUSTERS=", "SLURM_MPI_TYPE="}

func startsWithAny(text string, starts ...string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(text, start) })
}

// queryEnvironment is for every command but sbatch.
func queryEnvironment() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return startsWithAny(variable, queryDefaults...)
	})
}

// sbatchEnvironment keeps the user's SBATCH_ variables, as defaults for what the options leave open.
func sbatchEnvironment(options []string) []string {
	unwanted := slices.Clone(reservedDefaults)
	if slices.ContainsFunc(options, asksForGPUs) {
		unwanted = append(unwanted, gpuDefaults...)
	}
	if slices.ContainsFunc(options, isExport) {
		unwanted = append(unwanted, "SBATCH_EXPORT=")
	}
	isInAllocation := os.Getenv("SLURM_JOB_ID") != "" || os.Getenv("SLURM_JOBID") != ""
	if isInAllocation {
		unwanted = append(unwanted, allocationVariables...)
	}
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return startsWithAny(variable, unwanted...) && !startsWithAny(variable, siteSettings...)
	})
}

func asksForGPUs(option string) bool {
	return startsWithAny(option, "--gpus", "--gres=gpu")
}

func isExport(option string) bool {
	return strings.HasPrefix(option, "--export=")
}

// overridingFlags returns the options to repeat on sbatch's command line, since a variable outranks an #SBATCH line.
// They leave out --export, which may hold secrets: other users can see a command line.
func overridingFlags(options []string) []string {
	return slices.DeleteFunc(slices.Clone(options), isExport)
}
