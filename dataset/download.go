package dataset

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/numlens/numlens/internal/atomicfile"
)

// A source is a data set in MNIST's four files that is published on the web.
type source struct {
	name  string
	homes []string
	// sums are the SHA-256 of each of idxFiles unpacked, since mirrors pack them differently.
	sums [len(idxFiles)]string
}

var idxFiles = [...]string{"train-images-idx3-ubyte.gz", "train-labels-idx1-ubyte.gz", "t10k-images-idx3-ubyte.gz", "t10k-labels-idx1-ubyte.gz"}

func publicSource(name string) (source, bool) {
	switch name {
	case "mnist":
		return source{name, []string{
			"https://ossci-datasets.s3.amazonaws.com/mnist/",
			"https://storage.googleapis.com/cvdf-datasets/mnist/",
		}, [...]string{
			"ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db",
			"65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5",
			"0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7",
			"ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2",
		}}, true
	case "fashion-mnist":
		return source{name, []string{
			"https://raw.githubusercontent.com/zalandoresearch/fashion-mnist/master/data/fashion/",
			"http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/",
		}, [...]string{
			"c59f468a2f672dc815687fe0f83887768d799fd8a3f3276145d20f83aa44d888",
			"bad3541b69d912435c50bb6ba87bec294ff4f6a2e1246121d8633921760443d9",
			"5b4141f0afbad91edebe8549f8fcffe087ea10ca49f1dbef5c9a5cd8815ce37b",
			"0402a96d92fd2663957122ceb108a494c5af83dab82d92729df917d7dec38c34",
		}}, true
	}
	return source{}, false
}

// fetch downloads the files that the user's cache lacks, and returns their folder.
func (s source) fetch(ctx context.Context, options Options) (string, error) {
	cache, err := os.UserCacheDir()
	dir := filepath.Join(cache, "numlens", s.name)
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return "", fmt.Errorf("%s: there is nowhere to keep it: %w", s.name, err)
	}
	for i, file := range idxFiles {
		path := filepath.Join(dir, file)
		if _, err := os.Stat(path); err == nil {
			continue
		}
		var packed []byte
		for _, home := range s.homes {
			options.notef("downloading %s", home+file)
			if packed, err = download(ctx, home+file, s.sums[i]); err == nil || ctx.Err() != nil {
				break
			}
		}
		if err != nil {
			return "", fmt.Errorf("%s: cannot download %s: %w; put its four files in %s, or give the folder that holds them", s.name, file, err, dir)
		}
		if err := atomicfile.Write(path, packed); err != nil {
			return "", err
		}
	}
	return dir, nil
}

func download(ctx context.Context, url, wantSum string) ([]byte, error) {
	const mostBytes, patience = 64 << 20, 15 * time.Minute
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept-Encoding", "identity") // or a server may have the file unpacked on the way
	response, err := (&http.Client{Timeout: patience}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s", response.Status)
	}
	packed, err := io.ReadAll(io.LimitReader(response.Body, mostBytes))
	if err != nil {
		return nil, err
	}
	sum := sha256.New()
	content, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		_, err = io.Copy(sum, io.LimitReader(content, mostBytes))
	}
	if err != nil || hex.EncodeToString(sum.Sum(nil)) != wantSum {
		return nil, errors.New("what came does not match its checksum")
	}
	return packed, nil
}
