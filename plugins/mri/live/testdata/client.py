"""Stream an ISMRMRD file to a server with the ismrmrd package alone, and close only once told to stop.

usage: client.py HOST:PORT SCAN.h5 IMAGES.npy
"""

import socket
import struct
import sys
from typing import BinaryIO

import ismrmrd
import numpy as np
from ismrmrd.serialization import ConfigFile, ProtocolDeserializer, ProtocolSerializer

STOP = 1028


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


def counted(stream: BinaryIO) -> bytes:
    return stream.read(struct.unpack("<I", stream.read(4))[0])


def main() -> None:
    address, path, saved = sys.argv[1:]
    host, port = address.split(":")
    with socket.create_connection((host, int(port)), timeout=120) as link:
        outgoing, incoming = link.makefile("wb"), link.makefile("rb")
        with ProtocolSerializer(outgoing) as out:
            send(out, path)
            outgoing.flush()
            if struct.unpack("<H", incoming.read(2)) == (STOP,):
                print("stop", counted(incoming), counted(incoming))
        images = []
        for message in ProtocolDeserializer(incoming).deserialize():
            if isinstance(message, ismrmrd.Image):
                width, height, _ = message.field_of_view
                print(f"series {message.image_series_index}, {width:g} x {height:g} mm:", message.meta["ImageComments"])
                images.append(message.data[0, 0])
            else:
                print(message)
    np.save(saved, images)


if __name__ == "__main__":
    main()
