// Package sense is the sampler "mri-sense": a posterior for Cartesian MRI with any number of coils.
//
// Each slice, or a whole 3-D scan, is modelled as y = M·F·(S·Φ·x) + noise: a mask M, the Fourier transform F,
// smooth coil maps S, a smooth phase Φ, and an image x that is nearly real.
//
//  1. Noise. Its covariance comes from the noise scan, the empty rows or the corners of k-space. The coils are
//     whitened and compressed.
//  2. Maps. Each is a sum of cosines, fitted to the centre of k-space and then to every measured point.
//  3. Image. The prior penalises pixels, and differences between neighbours, in inverse proportion to their local
//     energy. A line weighs as many averages as it has. Steps 2 and 3 alternate, and a later round starts from the
//     one before.
//  4. Validation. The model predicts lines that it has not seen. Their error sets the width of the samples.
//  5. Draws. With its weights fixed the prior is Gaussian, and conjugate gradients on a perturbed right-hand side
//     give a draw of the error.
//  6. Denoiser. A few steps of ADMM bring the image into agreement with a small network: the shipped one, or one
//     adapted to the training cases.
//  7. Samples. Measured points are kept and the others predicted. A line with n of A averages keeps n/A of their
//     mean. Each sample adds a combination of the draws, and the noise that is still to come.
package sense
