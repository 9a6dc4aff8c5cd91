package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/numlens/numlens/bp"
	"github.com/numlens/numlens/internal/atomicfile"
	"github.com/numlens/numlens/internal/synth"
)

// recipe says how one of the embedded models is made.
type recipe struct {
	name, purpose string
	net           string
	settings      bp.Settings
	samples       func(*synth.Synthesiser) bp.Samples
	// describe fills in what a reader needs besides the trained network.
	describe func(*bp.Model, synth.Sources) error
	// calibrate, if set, completes the saved model.
	calibrate func(ctx context.Context, path string, sources synth.Sources) error
}

// training is one run of a recipe.
type training struct {
	recipe
	sources         synth.Sources
	out, checkpoint string
}

// run trains until done or cancelled. The model is written only when done.
func (t training) run(ctx context.Context, log io.Writer) error {
	if err := errors.Join(atomicfile.Check(t.out), atomicfile.Check(t.checkpoint)); err != nil {
		return err
	}
	synthesiser, err := synth.New(t.sources)
	if err != nil {
		return err
	}
	state, err := t.resume()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	t.settings.Resume = state.Checkpoint
	t.settings.Report = func(p bp.Progress) {
		fmt.Fprintf(log, "step %d of %d: loss %.3f, rate %.5f, %.0f s\n", p.Step, p.Steps, p.Error, p.Rate, p.Seconds)
		state.Checkpoint = p.Checkpoint()
		if err := state.Save(t.checkpoint); err != nil {
			cancel(err)
		}
	}
	result, err := bp.Train(ctx, state.Net, t.samples(synthesiser), t.settings)
	if err != nil {
		return err
	}
	state.Checkpoint = result.Checkpoint()
	if err := state.Save(t.checkpoint); err != nil {
		return err
	}
	if ctx.Err() != nil {
		return fmt.Errorf("stopped at step %d; run again to continue: %w", result.Step, context.Cause(ctx))
	}
	model := &bp.Model{Net: state.Net.Folded(), Half: true}
	if err := t.describe(model, t.sources); err != nil {
		return err
	}
	if err := model.Save(t.out); err != nil || t.calibrate == nil {
		return err
	}
	return t.calibrate(ctx, t.out, t.sources)
}

// resume returns the checkpoint, or a new network if there is none.
func (t training) resume() (*bp.Model, error) {
	state, err := bp.Load(t.checkpoint)
	if !errors.Is(err, fs.ErrNotExist) {
		return state, err
	}
	net, err := bp.New(t.net)
	if err != nil {
		return nil, err
	}
	return &bp.Model{Net: net}, net.Init(bp.He, t.settings.Seed, nil)
}
