// This program stands for a user's own: it prints the numbers in the picture on standard input.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/numlens/numlens"
)

func main() {
	reader := must(numlens.New())
	img := must(numlens.Decode(must(io.ReadAll(os.Stdin))))
	for _, number := range must(reader.Read(context.Background(), img)) {
		if number.Accepted {
			fmt.Println(number.Text)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
