package queue

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"github.com/numlens/numlens/internal/job"
)

func TestAServerWithoutJetStreamIsExplained(t *testing.T) {
	r := newRig(t, func(options *server.Options) { options.JetStream = false })
	if _, err := NewSender(t.Context(), r.server, job.Options{}, r.report); err == nil || !strings.Contains(err.Error(), "nats-server -js") {
		t.Errorf("got %v", err)
	}
}

func TestAPasswordOpensTheServerAndIsNeverShown(t *testing.T) {
	r := newRig(t, func(options *server.Options) { options.Username, options.Password = "line", "secret" })
	address := r.nats.Addr().String()
	for _, url := range []string{"nats://line:not-secret@" + address, "nats://line:secret%@" + address, "nats://line:secret,x@" + address} {
		if _, err := NewSender(t.Context(), Server{URL: url}, job.Options{}, r.report); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", url, err)
		}
	}
	for _, r.server = range []Server{{URL: "nats://line:secret@" + address}, {URL: address, User: "line", Password: "secret"}} {
		r.sender()
	}
}

func TestTLSAnNKeyAndTheDocumentedPermissionsAreEnough(t *testing.T) {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}}}
	certificate, _ := x509.CreateCertificate(rand.Reader, template, template, public, private)
	user, _ := nkeys.CreateUser()
	name, _ := user.PublicKey()
	seed, _ := user.Seed()
	allowed := &server.SubjectPermission{Allow: []string{"numlens.>", "$JS.>", "$O.numlens.>", "_INBOX.>"}}
	r := newRig(t, func(options *server.Options) {
		options.TLSConfig = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}}}
		options.Nkeys = []*server.NkeyUser{{Nkey: name, Permissions: &server.Permissions{Publish: allowed, Subscribe: allowed}}}
	})
	r.server.NKey = filepath.Join(t.TempDir(), "seed")
	r.check(os.WriteFile(r.server.NKey, seed, 0o600))
	if _, err := NewSender(t.Context(), r.server, job.Options{}, r.report); err == nil {
		t.Error("an unknown authority was trusted")
	}
	r.server.CA = filepath.Join(t.TempDir(), "authority")
	r.check(os.WriteFile(r.server.CA, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o600))
	r.worker()
	input := r.pictures(1)[0]
	r.wantAsLocal(input, r.sender().Read(t.Context(), input))
}
