package bp

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/numlens/numlens/internal/kernel"
)

// The most samples that a worker takes through the net at a time, so that their values stay in its cache.
const (
	denseChunk = 256
	convChunk  = 32
)

// A team splits batches among workers, each of which takes its share through all layers.
type team struct {
	*crew
	net     *Net
	workers []*worker
	chunk   int
}

type worker struct {
	*pass
	grader
	batch  Batch
	source rand.PCG
	loss   float64 // of its share of the last batch
	err    error
}

// newTeam is for batches of size samples. It must be stopped.
func newTeam(n *Net, size, threads int, g grader, training bool) *team {
	if threads < 1 {
		threads = runtime.GOMAXPROCS(0)
	}
	// A share must be worth handing over, and large enough for batch normalisation.
	t, share := &team{net: n, chunk: convChunk}, 8
	if !slices.ContainsFunc(n.spec.Layers, func(l Layer) bool { return l.Kind == Conv }) {
		t.chunk, share = denseChunk, max(16, 400_000/len(n.weights))
	}
	for range max(1, min(threads, size/share)) {
		w := &worker{grader: g}
		if training {
			w.batch.Rand = rand.New(&w.source)
			w.pass = newTrainingPass(n, w.batch.Rand)
		} else {
			w.pass = newPass(n)
		}
		t.workers = append(t.workers, w)
	}
	t.crew = newCrew(len(t.workers))
	return t
}

// part is the ith of n nearly equal parts of the range from 0 to size.
func part(i, n, size int) (first, end int) {
	return int(int64(i) * int64(size) / int64(n)), int(int64(i+1) * int64(size) / int64(n))
}

// share takes worker i's part of a batch forwards, a chunk at a time, and hands
// visit the outputs of each chunk with its first place in the batch.
func (t *team) share(i int, samples Samples, size int, order func(int) int, visit func(w *worker, first int, outputs *Tensor) error) {
	w := t.workers[i]
	start, stop := 0, size
	if len(t.workers) > 1 {
		start, stop = part(i, len(t.workers), size)
	}
	w.loss, w.err, w.accumulate = 0, nil, false
	for first := start; first < stop && w.err == nil; w.accumulate = true {
		count := stop - first
		if count > t.chunk {
			count /= (count + t.chunk - 1) / t.chunk
		}
		w.batch.choose(first, first+count, order)
		samples.Fill(&w.batch)
		if w.batch.Inputs.Count != count {
			w.err = fmt.Errorf("asked for %d samples, but got %d", count, w.batch.Inputs.Count)
			return
		}
		var outputs *Tensor
		if outputs, w.err = w.forward(w.batch.Inputs); w.err == nil {
			w.err = visit(w, first, outputs)
		}
		first += count
	}
}

// sweep takes all the samples forwards in order, on all workers.
func (t *team) sweep(samples Samples, visit func(w *worker, first int, outputs *Tensor) error) (loss float64, err error) {
	t.run(func(i int) { t.share(i, samples, samples.Len(), inOrder, visit) })
	return t.outcome()
}

// outcome is the workers' summed loss, or the first of their errors.
func (t *team) outcome() (loss float64, err error) {
	for _, w := range t.workers {
		if w.err != nil {
			return 0, w.err
		}
		loss += w.loss
	}
	return loss, nil
}

// measure adds a chunk's loss to the worker's.
func (w *worker) measure(_ int, outputs *Tensor) error {
	loss, err := w.grade(outputs, &w.batch, w.outputGradient())
	w.loss += loss
	return err
}

// learn is measure, and then finds the gradient too.
func (w *worker) learn(first int, outputs *Tensor) error {
	err := w.measure(first, outputs)
	if err == nil {
		w.backward(w.atSums())
	}
	return err
}

// gradient sums a range of the workers' gradients, always in the same order so
// that a run repeats exactly. It may be called once for each range of a batch.
func (t *team) gradient(first, end int) []float32 {
	sum := t.workers[0].gradient[first:end]
	for _, w := range t.workers[1:] {
		kernel.AddScaled(sum, 1, w.gradient[first:end])
	}
	return sum
}

// trackStatistics moves the net's running statistics towards those of the last
// batch. They cover about a quarter of the steps so far, and 50 at most.
func (t *team) trackStatistics(step int) {
	if len(t.net.statistics) == 0 {
		return
	}
	pace := max(0.02, 4/float32(4+step))
	kernel.Scale(t.net.statistics, 1-pace, t.net.statistics)
	for _, w := range t.workers {
		kernel.AddScaled(t.net.statistics, pace/float32(len(t.workers)), w.statistics)
	}
}
