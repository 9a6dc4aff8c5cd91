package main

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/numlens/numlens/internal/server"
)

// The token is no flag, because every user of a machine can see a command line.
const tokenVariable = "NUMLENS_TOKEN"

// listenFlags say where a server listens and whom it lets in.
type listenFlags struct {
	address, tokenFile, certificate, key string
	access                               server.Access
}

func (f *listenFlags) add(command *cobra.Command, address string) {
	flags := command.Flags()
	flags.StringVar(&f.address, "addr", address, "listen on `HOST:PORT`; port 0 takes a free one")
	flags.StringVar(&f.tokenFile, "token-file", "", "ask clients for the token in `FILE` (default: the one in $"+tokenVariable+", if any)")
	flags.BoolVar(&f.access.TokenWaived, "no-token", false, "listen beyond loopback without a token, open to all who can reach it")
	flags.StringSliceVar(&f.access.Hosts, "allow-host", nil, "without a token, answer to this host `NAME` too")
	flags.StringVar(&f.certificate, "tls-cert", "", "serve HTTPS with the PEM certificate in `FILE`")
	flags.StringVar(&f.key, "tls-key", "", "the certificate's private key, in `FILE`")
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	command.MarkFlagsMutuallyExclusive("token-file", "no-token")
}

// listen completes f.access, opens the address, and returns the URL of its page.
func (f *listenFlags) listen() (listener net.Listener, url string, err error) {
	host, _, err := net.SplitHostPort(f.address)
	if err != nil {
		return nil, "", usagef("--addr takes HOST:PORT, such as 127.0.0.1:8080, not %q", f.address)
	}
	if f.access.Token, err = f.token(); err != nil {
		return nil, "", err
	}
	f.access.Hosts = append(f.access.Hosts, host)
	scheme := "http"
	if f.certificate != "" {
		certificate, err := tls.LoadX509KeyPair(f.certificate, f.key)
		if err != nil {
			return nil, "", fmt.Errorf("%s and %s: %w", f.certificate, f.key, err)
		}
		scheme, f.access.Certificate = "https", &certificate
	}
	listener, err = server.Listen(f.address, f.access)
	if errors.Is(err, server.ErrExposed) {
		return nil, "", usagef("%s: %w, so it needs a token: set %s or give --token-file, or waive it with --no-token", f.address, err, tokenVariable)
	} else if err != nil {
		return nil, "", fmt.Errorf("%w; choose another address with --addr", err)
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return listener, scheme + "://" + net.JoinHostPort(cmp.Or(host, "localhost"), port) + "/", nil
}

func (f *listenFlags) token() (string, error) {
	if f.tokenFile == "" {
		return strings.TrimSpace(os.Getenv(tokenVariable)), nil
	}
	data, err := os.ReadFile(f.tokenFile)
	token := strings.TrimSpace(string(data))
	if err == nil && token == "" {
		err = fmt.Errorf("%s holds no token", f.tokenFile)
	}
	return token, err
}
