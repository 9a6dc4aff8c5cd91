package job

import (
	"context"
	"iter"
	"runtime"
	"sync"
)

const (
	// lead is how many inputs a worker may get ahead of a slow one.
	lead           = 8
	bytesPerThread = 24 << 20
)

// Each has so many workers work on the inputs, and hands what they make to
// emit in the inputs' order, each as soon as it can. Memory does not grow with
// the number of inputs. Once emit fails or ctx is done, nothing more is
// emitted, and Each returns that error when the work in hand has stopped.
func Each[T any](ctx context.Context, inputs iter.Seq[Input], workers int, work func(context.Context, Input) T, emit func(T) error) error {
	type task struct {
		input Input
		made  chan T
	}
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	tasks, inOrder := make(chan task), make(chan chan T, workers*lead)
	fileBytes := newBudget(int64(runtime.GOMAXPROCS(0)) * bytesPerThread)
	go func() { // not waited for: it may be stuck on standard input
		defer close(inOrder)
		for input := range inputs {
			made := make(chan T, 1)
			if fileBytes.take(ctx, int64(len(input.Data))) != nil || !send(ctx, inOrder, made) || !send(ctx, tasks, task{input, made}) {
				return
			}
		}
	}()
	for range workers {
		running.Go(func() {
			for next, ok := receive(ctx, tasks); ok; next, ok = receive(ctx, tasks) {
				size := int64(len(next.input.Data))
				next.made <- work(ctx, next.input)
				fileBytes.give(size)
			}
		})
	}

	for made, ok := receive(ctx, inOrder); ok; made, ok = receive(ctx, inOrder) {
		if output, ok := receive(ctx, made); ok {
			if err := emit(output); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}

// receive reports false if the channel is closed or ctx is done.
func receive[T any](ctx context.Context, from <-chan T) (value T, ok bool) {
	select {
	case value, ok = <-from:
	case <-ctx.Done():
	}
	return value, ok && ctx.Err() == nil
}
