package loopback

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
)

// MaxUploadBytes limits one file.
const MaxUploadBytes = 8 << 30

var errTooLarge = fmt.Errorf("it is larger than the limit of %d GiB", MaxUploadBytes>>30)

// StoreUpload writes a request's body to the named file inside a run's folder, and makes the folders on the way.
// Nothing outside the folder can be reached, not even by a link. A failed upload leaves an earlier file as it was.
func StoreUpload(folder, name string, r *http.Request) error {
	if r.ContentLength > MaxUploadBytes {
		return fmt.Errorf("cannot store %s: %w", name, errTooLarge)
	}
	return Store(folder, name, r.Body)
}

// Store is StoreUpload for content that is not a whole request.
func Store(folder, name string, content io.Reader) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("the path %q leads out of the run's folder", name)
	}
	if err := store(folder, name, content); err != nil {
		return fmt.Errorf("cannot store %s: %w", name, err)
	}
	return nil
}

func store(folder, name string, content io.Reader) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()

	partial := ".upload-" + rand.Text()
	file, err := root.Create(partial)
	if err != nil {
		return err
	}
	defer func() { _ = root.Remove(partial) }() // it is gone already if all went well

	size, err := io.Copy(file, io.LimitReader(content, MaxUploadBytes+1))
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if size > MaxUploadBytes {
		return errTooLarge
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return root.Rename(partial, name)
}
