# For scans of about 90 lines. The flow needs the central lines for its coil maps.
name: flow
instrument: {use: mri-replay}
sampler: {use: flow, centre: 12}
policy: {use: equispaced, centre: 12}
rounds: [32, 35, 38, 41, 45, 54]
targets: [psnr >= 33, ssim >= 0.9]
alpha: 0.05
