package dataset_test

import (
	"context"
	"fmt"
	"log"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/dataset"
)

// Train a small net on the embedded digits.
func Example() {
	train, test := dataset.Digits().Split(0.25, 1)
	net, err := bp.New("64-64-10")
	if err != nil {
		log.Fatal(err)
	}
	if err := net.Init(bp.He, 1, nil); err != nil {
		log.Fatal(err)
	}
	if _, err := bp.Train(context.Background(), net, train, bp.Settings{Rate: 0.01, Epochs: 20}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(train.Len(), "to train on,", test.Len(), "to test on")
	fmt.Println("above 95%:", bp.Accuracy(net, test, 0) > 0.95)
	// Output:
	// 1347 to train on, 450 to test on
	// above 95%: true
}

func ExampleLoad() {
	parts, _, err := dataset.Load(context.Background(), "testdata/parts.csv", dataset.Options{Label: "part"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(parts.Len(), parts.Columns, parts.Classes)
	// Output: 6 [length width] [bolt nut]
}

// A model keeps the format of its training data, so that other data can be loaded to suit it.
func ExampleFormatOf() {
	net, err := bp.New("64-10")
	if err != nil {
		log.Fatal(err)
	}
	model := dataset.Digits().Model(net) // model.Save would store it

	format, err := dataset.FormatOf(model)
	if err != nil {
		log.Fatal(err)
	}
	fresh, _, err := dataset.Load(context.Background(), "digits", dataset.Options{Like: &format})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(fresh.Inputs(), "times", fresh.Scaling.Scale)
	// Output: 8×8 pixels times [0.0625]
}
