package bp

import (
	"runtime"
	"sync/atomic"
	"time"
)

// A crew runs a few tasks at a time on goroutines that stay alive, and awake,
// between rounds: waking one costs as much as a small layer.
type crew struct {
	task     func(int)
	open     []atomic.Bool // the tasks that nobody has begun
	pending  atomic.Int32
	round    atomic.Int32
	stopped  atomic.Bool
	helpers  []chan struct{}
	finished chan struct{}
}

// newCrew is for rounds of size tasks. It must be stopped.
func newCrew(size int) *crew {
	c := &crew{open: make([]atomic.Bool, size), finished: make(chan struct{}, 1)}
	for own := 1; own < min(size, runtime.GOMAXPROCS(0)); own++ {
		wake := make(chan struct{}, 1)
		c.helpers = append(c.helpers, wake)
		go c.help(own, wake)
	}
	return c
}

// run calls task with each number below the crew's size, and waits for all.
func (c *crew) run(task func(int)) {
	if len(c.open) == 1 {
		task(0)
		return
	}
	c.task = task
	c.pending.Store(int32(len(c.open)))
	for i := range c.open {
		c.open[i].Store(true)
	}
	c.begin()
	c.work(0)
	await(func() bool { return c.pending.Load() == 0 }, c.finished)
}

func (c *crew) stop() {
	c.stopped.Store(true)
	c.begin()
}

func (c *crew) begin() {
	c.round.Add(1)
	for _, wake := range c.helpers {
		signal(wake)
	}
}

func (c *crew) help(own int, wake chan struct{}) {
	for seen := int32(0); !c.stopped.Load(); {
		await(func() bool { return c.round.Load() != seen }, wake)
		seen = c.round.Load()
		c.work(own)
	}
}

// work starts with its own task, whose memory is in its cache, and then takes
// any that is left: a busy machine may not have run the other goroutines yet.
func (c *crew) work(own int) {
	for i := range c.open {
		if task := (own + i) % len(c.open); c.open[task].CompareAndSwap(true, false) {
			c.task(task)
			if c.pending.Add(-1) == 0 {
				signal(c.finished)
			}
		}
	}
}

func signal(wake chan struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

// await spins for a moment, then sleeps between signals, until ready holds.
func await(ready func() bool, wake chan struct{}) {
	const patience = 200 * time.Microsecond
	for start := time.Now(); !ready(); {
		if time.Since(start) > patience {
			<-wake
		}
	}
}
