package bp_test

import (
	"context"
	"fmt"
	"log"

	"github.com/numlens/numlens/bp"
)

// A 2-4-1 net learns exclusive or by the classic method with momentum and an adaptive rate.
func Example() {
	xor := bp.Table{
		Inputs:  bp.Tensor{Count: 4, Shape: bp.Shape{Height: 1, Width: 1, Channels: 2}, Data: []float32{0, 0, 0, 1, 1, 0, 1, 1}},
		Targets: []float32{0, 1, 1, 0},
	}
	net, err := bp.New("2-4:tansig-1:logsig")
	if err != nil {
		log.Fatal(err)
	}
	if err := net.Init(bp.NguyenWidrow, 1, xor); err != nil {
		log.Fatal(err)
	}
	result, err := bp.Train(context.Background(), net, xor, bp.Settings{Method: bp.TrainBPX})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %.0f\n", result.Stop, net.Predictor().Predict(xor.Inputs).Data)
	// Output: goal [0 1 1 0]
}

func ExampleNet_Output() {
	net, err := bp.New("32xNx1-conv16:s2-pool2-conv64:k8x3:p0x1-conv11:k1")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(net.Output(bp.Shape{Height: 32, Width: 200, Channels: 1}))
	// Output: 1x50x11 <nil>
}
