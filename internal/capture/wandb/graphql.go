package wandb

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// We do not run queries. We know the client's operations by name, and answer each with the fields that any version
// of the client asks for. It ignores the others.

// entity is the account that every client is logged in to.
const entity = "local"

// variables holds the variables of every operation that we answer.
type variables struct {
	ID, Name, Project, Run                 string
	Config                                 string
	DisplayName, Notes, GroupName, JobType string
	Tags                                   []string
	Files                                  []string

	Input *artifactInput
	artifactInput
	ArtifactID    string
	ArtifactFiles []struct{ ArtifactID, Name string }
}

var operations = map[string]func(*program, variables) (object, error){
	"viewer":              viewer,
	"Viewer":              viewer,
	"GetViewer":           viewer,
	"GetDefaultEntity":    viewer,
	"ServerInfo":          viewer,
	"ServerFeaturesQuery": viewer,

	"UpsertBucket":     (*program).upsertRun,
	"RunResumeStatus":  (*program).resumeStatus,
	"RunStoppedStatus": always(object{"project": object{"run": object{"stopped": false}}}),
	"CreateRunFiles":   (*program).createRunFiles,

	"MarkRunFilesUploaded":     always(object{"markRunFilesUploaded": object{"success": true}}),
	"NotifyScriptableRunAlert": always(object{"notifyScriptableRunAlert": object{"success": true}}),

	"ArtifactType":           always(object{"project": nil}),
	"CreateArtifact":         (*program).createArtifact,
	"CreateArtifactManifest": (*program).createManifest,
	"CreateArtifactFiles":    (*program).createArtifactFiles,
	"CommitArtifact":         always(object{"commitArtifact": object{"artifact": object{"id": ""}}}),
	"ClientIDMapping":        (*program).mapClientID,
	"ArtifactByIDShort":      (*program).artifactByID,
	"ArtifactByID":           (*program).artifactByID,
}

var (
	// An operation with no name goes by its first field.
	operationName = words.Pattern(`(?:\b(?:query|mutation)\s+|{\s*)(\w+)`)
	probedType    = words.Pattern(`(?:(\w+)\s*:\s*)?__type\s*\(`)
)

func (p *program) graphQL(body *json.Decoder) (object, error) {
	var request struct {
		Query     string
		Variables json.RawMessage
	}
	if err := body.Decode(&request); err != nil {
		return nil, fmt.Errorf("cannot read the request: %w", err)
	}
	p.run.Announce(takeOver)
	if probes := probedType().FindAllStringSubmatch(request.Query, -1); probes != nil {
		return object{"data": describeTypes(probes)}, nil
	}

	name := "this query"
	if match := operationName().FindStringSubmatch(request.Query); match != nil {
		name = match[1]
	}
	operation := operations[name]
	if operation == nil {
		// With the status 400, parts of the client would not show the message.
		return errorAnswer(refusal(name)), nil
	}
	var given variables
	if len(request.Variables) > 0 {
		if err := json.Unmarshal(request.Variables, &given); err != nil {
			return nil, fmt.Errorf("cannot read the variables of %s: %w", name, err)
		}
	}

	p.mutex.Lock()
	defer p.mutex.Unlock()
	data, err := operation(p, given)
	return object{"data": data}, err
}

// describeTypes answers a client that asks what the server can do. Every type gets the same few fields,
// which steer old clients to the operations that we know.
func describeTypes(probes [][]string) object {
	var fields []object
	for name := range strings.FieldsSeq("serverInfo cliVersionInfo createRunFiles") {
		fields = append(fields, object{"name": name})
	}
	types := object{}
	for _, probe := range probes {
		types[cmp.Or(probe[1], "__type")] = object{"fields": fields, "inputFields": []object{}}
	}
	return types
}

func always(answer object) func(*program, variables) (object, error) {
	return func(*program, variables) (object, error) { return answer, nil }
}

var viewer = always(object{
	"viewer": object{
		"id": entity, "entity": entity, "username": entity, "name": entity, "email": "", "admin": false,
		"flags": "{}", "deletedAt": nil, "teams": object{"edges": []object{}}, "apiKeys": object{"edges": []object{}},
	},
	"serverInfo": object{
		// Clients use tables and artifacts only with a server that knows a recent version.
		"cliVersionInfo": object{"max_cli_version": "1.0.0"},
		"features":       []object{},
	},
})
