package wandb

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"os"
	"slices"
	"time"
)

// artifactInput describes a new artifact. Old clients send these fields as variables, and new ones inside "input".
type artifactInput struct {
	ArtifactCollectionName  string
	ArtifactCollectionNames []string
	ArtifactTypeName        string
	ProjectName             string
	ClientID                string
	Digest                  string
	Metadata                *string
}

// An artifact is one version of a named set of files. It is kept as a folder among the run's files.
type artifact struct {
	artifactInput
	name    string
	version int
}

func (a *artifact) id() string {
	return fmt.Sprintf("%s:v%d", a.name, a.version)
}

func (a *artifact) path(file string) string {
	return fmt.Sprintf("%s/artifacts/%s/v%d/%s", filesFolder, a.name, a.version, file)
}

// findArtifact looks for an artifact by our id or the client's.
func (p *program) findArtifact(id string) (*artifact, error) {
	for _, a := range slices.Backward(p.artifacts) {
		if a.id() == id || a.ClientID == id {
			return a, nil
		}
	}
	return nil, refusal("a request for an artifact that this program has not logged")
}

func (p *program) createArtifact(given variables) (object, error) {
	input := *cmp.Or(given.Input, &given.artifactInput)
	created := &artifact{artifactInput: input}
	created.name = cmp.Or(input.ArtifactCollectionName, cmp.Or(input.ArtifactCollectionNames...))
	for _, earlier := range slices.Backward(p.artifacts) {
		if earlier.name == created.name {
			created.version = earlier.version + 1
			break
		}
	}
	p.artifacts = append(p.artifacts, created)
	// With no latest version to build on, the client uploads every file.
	return object{"createArtifact": object{"artifact": object{
		"id": created.id(), "digest": created.Digest, "state": "PENDING", "aliases": []object{},
		"artifactSequence": object{"id": created.name, "latestArtifact": nil},
	}}}, nil
}

func (p *program) createManifest(given variables) (object, error) {
	found, err := p.findArtifact(given.ArtifactID)
	if err != nil {
		return nil, err
	}
	manifest := object{"id": found.id(), "file": p.artifactFile(found, given.Name)}
	return object{"createArtifactManifest": object{"artifactManifest": manifest}}, nil
}

func (p *program) createArtifactFiles(given variables) (object, error) {
	edges := []object{}
	for _, file := range given.ArtifactFiles {
		found, err := p.findArtifact(file.ArtifactID)
		if err != nil {
			return nil, err
		}
		edges = append(edges, object{"node": p.artifactFile(found, file.Name)})
	}
	return object{"createArtifactFiles": object{"files": object{"edges": edges}}}, nil
}

func (p *program) artifactFile(a *artifact, name string) object {
	return object{
		"id": a.path(name), "name": name, "displayName": name, "artifact": object{"id": a.id()},
		"uploadUrl": p.uploadAddress(a.path(name)), "uploadHeaders": []string{},
	}
}

// mapClientID lets one artifact refer to another, as a table does to its images.
func (p *program) mapClientID(given variables) (object, error) {
	found, err := p.findArtifact(given.ClientID)
	if err != nil {
		return nil, err
	}
	return object{"clientIDMapping": object{"serverID": found.id()}}, nil
}

// artifactByID answers Artifact.wait.
func (p *program) artifactByID(given variables) (object, error) {
	found, err := p.findArtifact(given.ID)
	if err != nil {
		return nil, err
	}
	project := object{"name": found.ProjectName, "entityName": entity, "entity": object{"name": entity}}
	manifest := p.address + "/manifest?id=" + url.QueryEscape(given.ID)
	now := time.Now().UTC().Format(time.RFC3339)
	return object{"artifact": object{
		"id": found.id(), "versionIndex": found.version, "state": "COMMITTED", "digest": found.Digest,
		"artifactSequence": object{"name": found.name, "project": project},
		"artifactType":     object{"name": found.ArtifactTypeName},
		"currentManifest":  object{"file": object{"directUrl": manifest}},
		"metadata":         found.Metadata, "createdAt": now, "updatedAt": now,
		"description": nil, "historyStep": nil, "commitHash": nil, "aliases": []object{}, "tags": []object{},
		"ttlDurationSeconds": 0, "ttlIsInherited": false, "size": 0, "fileCount": 0,
	}}, nil
}

// manifest returns the list of an artifact's files, which old clients read back in Artifact.wait.
func (p *program) manifest(id string) (object, error) {
	p.mutex.Lock()
	found, err := p.findArtifact(id)
	p.mutex.Unlock()
	if err != nil {
		return nil, err
	}
	file, err := os.OpenInRoot(p.run.Folder, found.path("wandb_manifest.json"))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	var fields object
	err = decode(string(content), &fields)
	return fields, err
}
