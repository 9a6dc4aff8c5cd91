package server

import (
	"net"
	"net/http"
	"testing"
)

func TestOnlyLoopbackIsOpenByDefault(t *testing.T) {
	for address, loopback := range map[string]bool{"127.0.0.1": true, "::1": true, "": false, "0.0.0.0": false, "::": false, "192.0.2.1": false} {
		ip := net.ParseIP(address)
		if (Access{}).permits(ip) != loopback || !(Access{Token: "t"}).permits(ip) || !(Access{TokenWaived: true}).permits(ip) {
			t.Errorf("%q is judged wrongly", address)
		}
	}
}

func TestOtherSitesAreRefused(t *testing.T) {
	access := Access{Hosts: []string{"Reader.example"}}
	labeller, _ := testLabeller(t, access)
	for target, handler := range map[string]http.Handler{"/metrics": testAPI(t, access).handler(), "/v1/pictures": labeller} {
		for _, host := range []string{"LOCALHOST:8080", "127.0.0.1:9", "[::1]:8080", "reader.example"} {
			expect(t, ask(handler, "GET", target, nil, "Host", host, "Origin", "http://"+host), 200, "")
		}
		expect(t, ask(handler, "GET", target, nil, "Host", "localhost.other.example:8080"), 403, "--allow-host")
		expect(t, ask(handler, "GET", "/", nil, "Host", "other.example"), 403, "--allow-host")
		for _, origin := range []string{"http://other.example", "http://localhost:3000", "null"} {
			expect(t, ask(handler, "GET", target, nil, "Origin", origin), 403, "another origin")
			expect(t, ask(handler, "POST", "/v1/read", blankPNG(9, 9), "Origin", origin), 403, "another origin")
		}
		expect(t, ask(handler, "GET", target, nil, "Sec-Fetch-Site", "same-site"), 403, "another origin")
		expect(t, ask(handler, "GET", "/", nil, "Sec-Fetch-Site", "cross-site"), 200, "<!doctype html>")
	}
}

func TestATokenGuardsAllButThePageAndHealth(t *testing.T) {
	access := Access{Token: "open sesame"}
	api := testAPI(t, access).handler()
	labeller, _ := testLabeller(t, access)
	for _, wrong := range []string{"", "Bearer open", "Basic open sesame"} {
		expect(t, ask(api, "POST", "/v1/read", blankPNG(9, 9), "Authorization", wrong), 401, "token")
		expect(t, ask(api, "GET", "/metrics", nil, "Authorization", wrong), 401, "token")
		expect(t, ask(labeller, "GET", "/v1/pictures", nil, "Authorization", wrong), 401, "token")
		expect(t, ask(labeller, "GET", "/v1/pictures/1", nil, "Authorization", wrong), 401, "token")
		expect(t, ask(labeller, "PUT", "/v1/pictures/1/label", nil, "Authorization", wrong), 401, "token")
	}
	expect(t, ask(api, "POST", "/v1/read", blankPNG(9, 9), "Authorization", "bearer open sesame", "Host", "any.example"), 200, `"9"`)
	for _, open := range []string{"/", "/healthz", "/openapi.json", "/static/read.js"} {
		expect(t, ask(api, "GET", open, nil), 200, "")
	}
}
