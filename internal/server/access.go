package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"crypto/tls"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Access says who may use a server. The zero value admits programs on this
// machine and the server's own pages.
type Access struct {
	// Token, if set, must come with each request for data, as a bearer token.
	Token string
	// TokenWaived lets the server listen beyond loopback without a token.
	TokenWaived bool
	// Hosts are the names, besides localhost and addresses, by which a server without a token may be called.
	Hosts []string
	// Certificate, if set, turns on TLS.
	Certificate *tls.Certificate
}

func (a Access) permits(listening net.IP) bool {
	return listening.IsLoopback() || a.Token != "" || a.TokenWaived
}

// checkSite refuses what another site's page sends, be it openly or by pointing
// a name of its own at this machine.
func (a Access) checkSite(r *http.Request) error {
	host := strings.ToLower(strings.TrimSuffix((&url.URL{Host: r.Host}).Hostname(), "."))
	known := host == "localhost" || host == "" || net.ParseIP(host) != nil ||
		slices.ContainsFunc(a.Hosts, func(name string) bool { return strings.EqualFold(name, host) })
	if !known && a.Token == "" {
		return refusef(http.StatusForbidden, "this server does not answer to the name %q; start it with --allow-host or a token", host)
	}
	if r.Method == http.MethodGet && r.URL.Path == "/" {
		return nil // any page may link to ours
	}
	// The standard check lets every GET pass, but here those too are private.
	if new(http.CrossOriginProtection).Check(&http.Request{Method: http.MethodPost, Host: r.Host, Header: r.Header, URL: r.URL}) != nil {
		return refusef(http.StatusForbidden, "requests from another origin's page are refused")
	}
	return nil
}

// private makes an endpoint ask for the token, if there is one.
func (a Access) private(next endpoint) endpoint {
	if a.Token == "" {
		return next
	}
	want := sha256.Sum256([]byte(a.Token)) // so that not even its length shows in the time taken
	return func(w http.ResponseWriter, r *http.Request) error {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		got := sha256.Sum256([]byte(token))
		if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(got[:], want[:]) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			return refusef(http.StatusUnauthorized, "the token is missing or wrong; send it as 'Authorization: Bearer TOKEN'")
		}
		return next(w, r)
	}
}
