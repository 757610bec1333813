"""Write a 2-D spoiled gradient-echo sequence for Pulseq that takes its lines as `suffice order` prints them.

Each repetition takes one line in every slice. The labels LIN, SLC and AVG become the raw data's counters.
Put your scanner's limits in SYSTEM, and check the sequence there before anyone is scanned.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pypulseq as pp

SYSTEM = pp.Opts(
    max_grad=24,
    grad_unit="mT/m",
    max_slew=100,
    slew_unit="T/m/s",
    rf_dead_time=100e-6,
    rf_ringdown_time=30e-6,
    adc_dead_time=10e-6,
)
DWELL = 20e-6
SPOILING_INCREMENT = np.deg2rad(117)
DUMMY_REPETITIONS = 20  # the centre of k-space comes first, so the magnetisation must be steady by then


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("order", type=Path, help="what `suffice order` printed")
    parser.add_argument("out", type=Path, help="the .seq file to write")
    parser.add_argument("--samples", type=int, help="in a readout (default: as many as there are lines)")
    parser.add_argument("--centre", type=int, help="the line at zero frequency (default: the middle one)")
    parser.add_argument("--fov", type=float, nargs=2, default=[220, 220], help="millimetres along readout and phase")
    parser.add_argument("--slices", type=int, default=1)
    parser.add_argument("--thickness", type=float, default=5, help="millimetres")
    parser.add_argument("--flip", type=float, default=30, help="degrees")
    parser.add_argument("--te", type=float, default=10, help="milliseconds")
    parser.add_argument("--tr", type=float, default=200, help="milliseconds")
    return parser.parse_args()


def delay(seconds: float, what: str) -> object:
    if seconds < SYSTEM.grad_raster_time:
        sys.exit(f"{what} is {-1000 * seconds:.2f} ms too short")
    return pp.make_delay(round(seconds / SYSTEM.grad_raster_time) * SYSTEM.grad_raster_time)


def build(order: list[int], given: argparse.Namespace) -> pp.Sequence:
    samples = given.samples or max(order) + 1
    centre = (max(order) + 1) // 2 if given.centre is None else given.centre
    readout_view, phase_view, thickness = np.array([*given.fov, given.thickness]) / 1000

    rf, select, refocus = pp.make_sinc_pulse(
        np.deg2rad(given.flip),
        duration=2e-3,
        slice_thickness=thickness,
        delay=SYSTEM.rf_dead_time,
        system=SYSTEM,
        return_gz=True,
        use="excitation",
    )
    readout = pp.make_trapezoid("x", flat_area=samples / readout_view, flat_time=samples * DWELL, system=SYSTEM)
    adc = pp.make_adc(samples, dwell=DWELL, delay=readout.rise_time, system=SYSTEM)
    to_echo = (samples // 2 + 0.5) * DWELL  # which lies in the middle of that sample
    prephase = pp.make_trapezoid("x", area=-readout.amplitude * (readout.rise_time / 2 + to_echo), system=SYSTEM)
    spoiler = pp.make_trapezoid("z", area=4 / thickness, system=SYSTEM)
    steps = max(max(abs(line - centre) for line in order), 1)
    outermost = pp.make_trapezoid("y", area=steps / phase_view, system=SYSTEM)

    excitation, preparation = pp.calc_duration(rf, select), pp.calc_duration(prephase, outermost, refocus)
    since_pulse = excitation - rf.delay - pp.calc_rf_center(rf)[0]
    before = delay(given.te / 1000 - since_pulse - preparation - readout.rise_time - to_echo, "--te")
    busy = excitation + preparation + pp.calc_duration(before) + pp.calc_duration(readout, adc)
    after = delay(given.tr / 1000 / given.slices - busy - pp.calc_duration(spoiler, outermost), "--tr")

    averages = min(Counter(order).values())  # a line that comes more often than that is a check for motion
    taken = Counter({centre: -DUMMY_REPETITIONS})
    sequence = pp.Sequence(SYSTEM)
    for n, line in enumerate([centre] * DUMMY_REPETITIONS + order):
        phase = SPOILING_INCREMENT * n * (n + 1) / 2 % (2 * np.pi)
        encode = pp.scale_grad(outermost, (line - centre) / steps)
        counters = [pp.make_label("LIN", "SET", line), pp.make_label("AVG", "SET", min(taken[line], averages - 1))]
        taken[line] += 1
        for slice_number in range(given.slices):
            rf.freq_offset = select.amplitude * thickness * (slice_number - (given.slices - 1) / 2)
            rf.phase_offset = phase - 2 * np.pi * rf.freq_offset * pp.calc_rf_center(rf)[0]
            adc.phase_offset = phase
            listen = [adc, *counters, pp.make_label("SLC", "SET", slice_number)]
            sequence.add_block(rf, select)
            sequence.add_block(prephase, encode, refocus)
            sequence.add_block(before)
            sequence.add_block(readout, *(listen if n >= DUMMY_REPETITIONS else []))
            sequence.add_block(spoiler, pp.scale_grad(encode, -1))
            sequence.add_block(after)
    sequence.set_definition("FOV", [readout_view, phase_view, thickness * given.slices])
    sequence.set_definition("kSpaceCenterLine", centre)
    sequence.set_definition("Name", "suffice_gre")
    return sequence


def main() -> None:
    given = parse_arguments()
    sequence = build([int(word) for word in given.order.read_text().split()], given)
    passed, faults = sequence.check_timing()
    if not passed:
        sys.exit(f"the timing check failed: {faults}")
    sequence.write(str(given.out))
    print(f"Wrote {given.out}, which takes {sequence.duration()[0]:.1f} s if it is not stopped.")


if __name__ == "__main__":
    main()
