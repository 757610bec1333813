# For the cases that `suffice plugin new` writes, or any .npz file of real linear problems.
name: numpyro
instrument: {use: linear-replay}
sampler: {use: numpyro-nuts, prior: laplace}
policy: {use: variance}
rounds: [3, 4, 6, 8, 12]
targets: [rmse <= 0.3]
alpha: 0.1
