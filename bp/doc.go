// Package bp builds, trains and runs back-propagation networks on the CPU.
//
// A net is described by a short spec such as "64-30-10" (see [ParseSpec]), given
// starting weights by [Net.Init], trained on [Samples] by [Train], run through a
// [Predictor], and stored as a [Model]. The same seed and thread count give the
// same weights, bit for bit, on the same kind of processor.
package bp
