package numlens_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/numlens/numlens"
)

func Example() {
	data, err := os.ReadFile("examples/label.jpg")
	if err != nil {
		log.Fatal(err)
	}
	img, err := numlens.Decode(data)
	if err != nil {
		log.Fatal(err)
	}
	reader, err := numlens.New()
	if err != nil {
		log.Fatal(err)
	}
	numbers, err := reader.Read(context.Background(), img)
	if err != nil {
		log.Fatal(err)
	}
	for _, number := range numbers {
		if number.Accepted {
			fmt.Println(number.Text)
		}
	}
	// Output: 4711
}

func ExampleWithPattern() {
	data, _ := os.ReadFile("examples/display.png")
	img, _ := numlens.Decode(data)
	reader, err := numlens.New(numlens.WithLine(), numlens.WithPattern(`\d{5}`))
	if err != nil {
		log.Fatal(err)
	}
	numbers, _ := reader.Read(context.Background(), img)
	fmt.Println(numbers[0].Text, numbers[0].Accepted, numbers[0].Reason)
	// Output: -28.5 false pattern
}

func ExampleTune() {
	tuning, err := numlens.Tune(context.Background(), "examples/tickets", numlens.TuneSettings{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f%% right, up from %.0f%%\n", 100*tuning.After.Right, 100*tuning.Before.Right)
	if err := tuning.Model.Save("tickets.safetensors"); err != nil {
		log.Fatal(err)
	}
}
