package main

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/dataset"
	"github.com/numlens/numlens/internal/kernel"
)

func (b *bench) train(args ...string) outcome {
	return b.numlens(append([]string{"train", "--json"}, args...)...)
}

// engineSuite compares training and prediction with FANN, NumPy, JAX, PyTorch and ONNX Runtime.
func engineSuite(b *bench) {
	loop := func(peer string) rival {
		name := map[string]string{"classic-fann": "FANN", "classic-numpy": "NumPy"}[peer]
		return rival{name, median(3, func() float64 { return b.peer(peer).figure("seconds") })}
	}
	online := median(9, func() float64 { return b.train("digits", "--recipe", "online").figure("train_seconds") })
	row("`online`: 20,000 steps", online, "s", loop("classic-fann"), loop("classic-numpy"))

	_, test, err := dataset.Load(context.Background(), b.mnist, dataset.Options{})
	check(err)
	for _, recipe := range []struct {
		name   string
		epochs int
	}{{"mlp", 5}, {"cnn", 3}} {
		model, epochs, threads := filepath.Join(b.scratch, recipe.name), strconv.Itoa(recipe.epochs), strconv.Itoa(b.threads)
		var ours outcome
		epoch := math.Inf(1)
		for range recipe.epochs { // the peers give their fastest epoch, so take the fastest of as many runs
			ours = b.train(b.mnist, "--recipe", recipe.name, "--epochs", epochs, "--out", model)
			epoch = min(epoch, ours.figure("seconds_per_epoch"))
		}
		flags := []string{"--net", recipe.name, "--epochs", epochs, "--threads", threads}
		jax, torch := b.peer("train-jax", flags...), b.peer("train-torch", flags...)
		what := fmt.Sprintf("`%s` on MNIST: ", recipe.name)
		row(what+"an epoch", epoch, "s", rival{"JAX", jax.figure("seconds_per_epoch")}, rival{"PyTorch", torch.figure("seconds_per_epoch")})
		row(what+"accuracy after "+epochs+" epochs", 100*ours.figure("accuracy"), "%",
			rival{"JAX", 100 * jax.figure("accuracy")}, rival{"PyTorch", 100 * torch.figure("accuracy")})
		row(what+"peak memory", ours.peakMiB, "MiB", rival{"JAX", jax.figure("peak_rss_mib")}, rival{"PyTorch", torch.figure("peak_rss_mib")})

		net, onnx := must(bp.Load(model)).Net, b.peer("infer-ort", "--net", recipe.name, "--threads", threads)
		row(what+"one prediction", onePrediction(net, test), "s", rival{"ONNX Runtime", onnx.figure("single_us") / 1e6})
		batched := rival{name: "ONNX Runtime"}
		if perSecond := onnx.figure("per_second"); perSecond > 0 {
			batched.value = 1 / perSecond
		}
		all := median(9, func() float64 { return timed(func() { bp.Predict(net, test, b.threads) }) })
		row(what+"a prediction in batches", all/float64(test.Len()), "s", batched)
	}

	for _, threads := range slices.Compact([]int{1, b.threads}) {
		const operations = 2 * 512 * 512 * 512
		seconds := squareProduct(512, threads)
		row(fmt.Sprintf("512³ product on %d of the cores: %.0f GFLOP/s", threads, operations/seconds/1e9), seconds, "s",
			rival{"FMA peak", peakSeconds(operations, threads)})
	}
}

// onePrediction is the median time for one sample, over the set.
func onePrediction(net *bp.Net, set *dataset.Set) float64 {
	predictor, next := net.Predictor(), 0
	var input bp.Tensor
	input.Resize(1, set.Shape)
	return median(set.Len(), func() float64 {
		set.Input(input.Data, next)
		next++
		return timed(func() { predictor.Predict(input) })
	})
}

// squareProduct is the time that threads take to multiply two matrices, each doing its share of the rows.
func squareProduct(n, threads int) float64 {
	const repeats = 50
	a, right, c := slices.Repeat([]float32{0.5}, n*n), slices.Repeat([]float32{0.25}, n*n), make([]float32, n*n)
	work := func(first, end int) {
		left := kernel.Matrix{Data: a[first*n:]}
		left.Rows.Set(kernel.Axis{Count: end - first, Stride: n})
		left.Columns.Set(kernel.Axis{Count: n, Stride: 1})
		var multiplier kernel.Multiplier
		for range repeats {
			multiplier.Multiply(left, kernel.Product{B: right, BStride: n, C: c[first*n:], CRows: left.Rows, Width: n})
		}
	}
	return median(7, func() float64 {
		return timed(func() {
			var all sync.WaitGroup
			for i := range threads {
				all.Go(func() { work(i*n/threads, (i+1)*n/threads) })
			}
			all.Wait()
		}) / repeats
	})
}

// peakSeconds is the time for floating-point operations at two vector FMAs a cycle on each core, or 0 off amd64.
func peakSeconds(operations float64, threads int) float64 {
	lanes := map[string]float64{"avx2": 8, "avx512": 16}[kernel.Name()]
	if lanes == 0 {
		return 0
	}
	return operations / (4 * lanes * clockRate() * float64(threads))
}

var chain uint64 = 3

// clockRate times a chain of multiplications, each of which takes three cycles on amd64.
var clockRate = sync.OnceValue(func() float64 {
	const count = 20_000_000
	return 3 * count / median(5, func() float64 {
		return timed(func() {
			x := chain
			for range count {
				x *= x
			}
			chain = x
		})
	})
})
