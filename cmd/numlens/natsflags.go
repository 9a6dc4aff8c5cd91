package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/numlens/numlens/internal/queue"
)

// addNATSFlags takes credentials by the flags and variables that NATS's own tool uses.
func addNATSFlags(command *cobra.Command, server *queue.Server, usage string) {
	flags := command.Flags()
	flags.StringVar(&server.URL, "nats", "", usage)
	flags.StringVar(&server.Credentials, "creds", os.Getenv("NATS_CREDS"), "NATS: the credentials `FILE` ($NATS_CREDS)")
	flags.StringVar(&server.NKey, "nkey", os.Getenv("NATS_NKEY"), "NATS: the NKey seed `FILE` ($NATS_NKEY)")
	flags.StringVar(&server.CA, "tlsca", os.Getenv("NATS_CA"), "NATS: trust the TLS authority in `FILE` ($NATS_CA)")
	flags.StringVar(&server.Certificate, "tlscert", os.Getenv("NATS_CERT"), "NATS: the TLS client certificate `FILE` ($NATS_CERT)")
	flags.StringVar(&server.Key, "tlskey", os.Getenv("NATS_KEY"), "NATS: that certificate's key `FILE` ($NATS_KEY)")
	// No flags for these: a command line is there for every user to see.
	server.User, server.Password, server.Token = os.Getenv("NATS_USER"), os.Getenv("NATS_PASSWORD"), os.Getenv("NATS_TOKEN")
}
