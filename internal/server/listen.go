// Package server is the HTTP API, the page for trying it, and the page for labelling pictures.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/netutil"
)

const (
	mostConnections = 2048
	mostHeaderBytes = 16 << 10
	headerTime      = 5 * time.Second
	uploadTime      = 30 * time.Second
	readingTime     = 30 * time.Second // from the end of the upload, waiting included
	answerTime      = 10 * time.Second
	idleTime        = 60 * time.Second
)

// ErrExposed says that an address can be reached from other machines, and nothing guards it.
var ErrExposed = errors.New("other machines could reach this address")

// Listen opens an address. One that is not loopback needs a token or its waiver.
func Listen(address string, access Access) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, err
	}
	if !access.permits(resolved.IP) {
		return nil, ErrExposed
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return nil, err
	}
	limited := netutil.LimitListener(listener, mostConnections)
	if access.Certificate != nil {
		return tls.NewListener(limited, &tls.Config{Certificates: []tls.Certificate{*access.Certificate}}), nil
	}
	return limited, nil
}

// Serve answers requests until ctx is done, and then finishes those that it has
// accepted. That takes a bounded time, since each stage of a request does.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	server := &http.Server{
		Handler:           handler,
		MaxHeaderBytes:    mostHeaderBytes,
		ReadHeaderTimeout: headerTime,
		ReadTimeout:       uploadTime,
		WriteTimeout:      uploadTime + readingTime + answerTime,
		IdleTimeout:       idleTime,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}
