"""Stream an ISMRMRD file to a server with the ismrmrd package alone, and close only once told to stop.

usage: client.py HOST:PORT SCAN.h5 IMAGES.npy
"""

import socket
import sys

import ismrmrd
import numpy as np
from ismrmrd.serialization import ConfigFile, ProtocolDeserializer, ProtocolSerializer


def send(out: ProtocolSerializer, path: str) -> None:
    scan = ismrmrd.Dataset(path, mode="r")
    header = ismrmrd.xsd.CreateFromDocument(scan.read_xml_header())
    header.subjectInformation = ismrmrd.xsd.subjectInformationType(patientName="Confidential", patientID="Confidential")
    out.serialize(ConfigFile("default.xml"))
    out.serialize(header)
    for n in range(scan.number_of_acquisitions()):
        out.serialize(scan.read_acquisition(n))
        if n == 3:
            out.serialize("Confidential")
            out.serialize(ismrmrd.Waveform.from_array(np.ones((3, 5), np.uint32)))
            out.serialize(np.ones((2, 3), np.complex64))


def describe(image: ismrmrd.Image) -> str:
    width, height, _ = image.field_of_view
    kind = f"{image.data.dtype}, {image.meta['DataRole']}, {image.meta['SeriesDescription']}"
    return f"series {image.image_series_index}, {width:g} x {height:g} mm, {kind}: {image.meta['ImageComments']}"


def main() -> None:
    address, path, saved = sys.argv[1:]
    host, port = address.split(":")
    images = []
    with socket.create_connection((host, int(port)), timeout=120) as link:
        outgoing, incoming = link.makefile("wb"), link.makefile("rb")
        out = ProtocolSerializer(outgoing)
        send(out, path)
        outgoing.flush()
        for message in ProtocolDeserializer(incoming).deserialize():
            if isinstance(message, ismrmrd.Image):
                print(describe(message))
                images.append(message.data[0, 0] * float(message.meta["RescaleSlope"]))
                assert abs(images[-1].max() / float(message.meta["WindowWidth"]) - 1) < 0.02
                continue
            print(message)
            if message == "suffice: stop":
                out.close()
                outgoing.flush()
    np.save(saved, images)


if __name__ == "__main__":
    main()
