package database_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/param"
)

// expectNoSecret looks for the start that all of the secrets here have.
func expectNoSecret(t *testing.T, path string) {
	t.Helper()
	for _, name := range []string{path, path + "-wal"} {
		content, _ := os.ReadFile(name) // there may be no log
		if at := bytes.Index(content, []byte("Zq9")); at >= 0 {
			t.Errorf("%s holds %q", filepath.Base(name), content[at:at+12])
		}
	}
}

func openEmpty(t *testing.T) *database.DB {
	db, err := database.Open(t.Context(), filepath.Join(t.TempDir(), "sweep.db"))
	testkit.Check(t, err)
	t.Cleanup(func() { testkit.Check(t, db.Close()) })
	return db
}

func format1WithSecrets(t *testing.T) *testkit.Lab {
	lab := copyAlone(t, fixtures[0])
	alter(t, lab.Path, `UPDATE sweep SET spec = '# token: Zq9comment' || char(10) || spec;
		UPDATE run SET status = 'failed', error = 'Zq9flag was refused' WHERE id = 90;
		UPDATE config SET params = json_set(params, '$.password', 'Zq9param')
			WHERE id = (SELECT config_id FROM run WHERE id = 90);
		UPDATE origin SET command = '["train","--token","Zq9flag"]', tags = '{"api_key":"Zq9tag"}' WHERE run_id = 90`)
	return lab
}

func TestAnUpgradeMasksSecrets(t *testing.T) {
	lab := format1WithSecrets(t)
	lab.Expect(`SELECT error, command, tags FROM runs WHERE id = 90`,
		`[[*** was refused ["train","--token","***"] {"api_key":"***"}]]`)
	db, err := database.Open(t.Context(), lab.Path)
	testkit.Check(t, err)
	testkit.Check(t, db.Close())
	expectNoSecret(t, lab.Path)
}

func TestAnImportMasksSecrets(t *testing.T) {
	db := openEmpty(t)
	source, err := database.OpenSource(t.Context(), format1WithSecrets(t).Path)
	testkit.Check(t, err)
	defer source.Close()
	_, err = db.Import(t.Context(), source)
	testkit.Check(t, err)
	_, err = db.ImportForeign(t.Context(), []database.ForeignSweep{{
		Key: "study", Name: "study", Method: "bayes", Objectives: objective.Default(),
		Spec: "[params]\npassword = ['Zq9choice']\n",
		Runs: []database.ForeignRun{{
			Key:    "trial",
			Params: param.Values{"password": "Zq9choice"},
			Tags:   map[string]string{"storage": "mysql://me:Zq9url@host/db"},
			End:    record.End{Outcome: record.Finished},
		}},
	}})
	testkit.Check(t, err)
	expectNoSecret(t, db.Path())
}
