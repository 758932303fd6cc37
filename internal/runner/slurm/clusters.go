package slurm

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// Slurm's commands reach only the local cluster unless they are given another, so each batch notes where it went.

// A cluster is a name for --clusters.
type cluster string

const localCluster cluster = ""

// flags returns what makes one of Slurm's commands address the cluster.
func (c cluster) flags() []string {
	if c == localCluster {
		return nil
	}
	return []string{"--clusters=" + string(c)}
}

// A clusterList is a value of --clusters, from which sbatch chooses. An empty one means the local cluster.
type clusterList string

func (l clusterList) clusters() []cluster {
	var clusters []cluster
	for name := range strings.SplitSeq(string(l), ",") {
		clusters = append(clusters, cluster(name))
	}
	return clusters
}

// requestedClusters returns the clusters that the options ask for, or else those that sbatch's variables do.
func requestedClusters(options []string) clusterList {
	list := cmp.Or(os.Getenv("SLURM_CLUSTERS"), os.Getenv("SBATCH_CLUSTERS"))
	for _, option := range options {
		name, value, _ := strings.Cut(option, "=")
		if name == "--clusters" || name == "--cluster" {
			list = value
		}
	}
	return clusterList(list)
}

// clusterInReceipt matches "Submitted batch job 17 on cluster far", and the "17;far" of --parsable.
var clusterInReceipt = words.Pattern(`(?m)\d(?: on cluster |;)(\S+)$`)

// chosenCluster returns the cluster that sbatch says it submitted to, if it names one.
func chosenCluster(receipt string) (clusterList, bool) {
	match := clusterInReceipt().FindStringSubmatch(receipt)
	if match == nil {
		return "", false
	}
	return clusterList(match[1]), true
}

// noteClusters records where a batch may be. The note is replaced in one step, so a crash leaves a whole one.
func (s spool) noteClusters(batch string, list clusterList) error {
	path := filepath.Join(s.path(batch), clustersFile)
	draft := path + ".new"
	if err := os.WriteFile(draft, []byte(list), privateFile); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// byCluster returns the batches that each cluster may have.
func (s spool) byCluster(batches []string) map[cluster][]string {
	grouped := map[cluster][]string{}
	for _, batch := range batches {
		list, _ := os.ReadFile(filepath.Join(s.path(batch), clustersFile)) // without a note, the batch is local
		for _, c := range clusterList(list).clusters() {
			grouped[c] = append(grouped[c], batch)
		}
	}
	return grouped
}
