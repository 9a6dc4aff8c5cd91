package labels

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/numlens/numlens/internal/picture"
)

// A folder finds the pictures that rows name, however they are spelt.
type folder struct {
	dir string
	// byName holds every file under its folded base name, with and without the
	// extension.
	byName map[string][]string
}

// find returns a picture's name on disk. The name given may have another letter
// case, backslashes, the folders of another machine in front, or no extension.
func (f *folder) find(name string) (string, error) {
	if filepath.IsAbs(name) && isFile(name) {
		return f.relative(name), nil
	}
	slashed := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if !filepath.IsLocal(slashed) && isFile(f.path(slashed)) {
		return slashed, nil
	}
	switch matches := f.closest(slashed); len(matches) {
	case 0:
		if isFile(f.path(slashed)) { // behind a link to a folder
			return slashed, nil
		}
		return "", fmt.Errorf("there is no picture %s", name)
	case 1:
		return matches[0], nil
	default:
		return "", fmt.Errorf("%s could be %s or %s", name, matches[0], matches[1])
	}
}

// closest returns the files that a name fits best: as spelt, or else with the
// longest end of its path in common.
func (f *folder) closest(name string) (matches []string) {
	if f.byName == nil {
		f.index()
	}
	wanted := fold(name)
	candidates := f.byName[path.Base(wanted)]
	if slices.Contains(candidates, name) {
		return []string{name}
	}
	wantedDir, longest := "/"+path.Dir(wanted), -1
	for _, file := range candidates {
		dir, shared := "/"+path.Dir(fold(file)), -1
		switch {
		case strings.HasSuffix(wantedDir, dir):
			shared = 1 + len(dir)
		case dir == "/.":
			shared = 1
		case wantedDir == "/." || strings.HasSuffix(dir, wantedDir):
			shared = 0
		}
		if shared > longest {
			matches, longest = nil, shared
		}
		if shared == longest && shared >= 0 {
			matches = append(matches, file)
		}
	}
	return matches
}

func (f *folder) index() {
	f.byName = map[string][]string{}
	// A subfolder that cannot be listed shows as its pictures being missing.
	_ = fs.WalkDir(os.DirFS(f.dir), ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			name := fold(entry.Name())
			f.byName[name] = append(f.byName[name], file)
			if picture.HasExtension(name) {
				stem := strings.TrimSuffix(name, path.Ext(name))
				f.byName[stem] = append(f.byName[stem], file)
			}
		}
		return nil
	})
}

// path returns what opens a file that find returned.
func (f *folder) path(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(f.dir, file)
}

// relative names an absolute path from the folder, if it lies inside.
func (f *folder) relative(absolute string) string {
	dir, _ := filepath.Abs(f.dir)
	if inside, err := filepath.Rel(dir, absolute); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return absolute
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// fold makes names equal that Windows or macOS would take for the same.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }
