package bp

import "math/bits"

// bindBatches decides which samples each step gets.
func (r *run) bindBatches() {
	count := r.samples.Len()
	switch {
	case r.Batch == count:
		r.order = inOrder
	case r.Batch == 1 && r.Method == TrainBP:
		r.order = func(int) int {
			index, _ := bits.Mul64(mix(r.batchKey), uint64(count))
			return int(index)
		}
	default:
		// An epoch's last batch is filled up from its first, so that all are of one size.
		r.order = func(place int) int { return shuffled((r.orderStart+place)%count, count, r.orderKey) }
	}
	r.learnShare = func(i int) {
		r.seed(i)
		r.share(i, r.samples, r.Batch, r.order, (*worker).learn)
	}
}

// seed readies worker i for the current batch.
func (r *run) seed(i int) {
	w := r.workers[i]
	w.source.Seed(r.batchKey, mix(r.batchKey+1+uint64(i)))
	w.batch.Step = r.steps
}

// learn has the workers find the gradient of the coming step's batch, and returns its loss.
func (r *run) learn() float64 {
	// The classic methods compare errors from step to step, so on full batches all steps draw alike.
	if r.Batch < r.samples.Len() || !r.Method.Classic() {
		r.batchKey = keyFor(r.Seed, batchStream, r.steps)
		r.orderKey, r.orderStart = keyFor(r.Seed, orderStream, r.steps/r.perEpoch), r.steps%r.perEpoch*r.Batch
	}
	r.run(r.learnShare)
	loss, err := r.outcome()
	if r.err == nil {
		r.err = err
	}
	return loss
}
