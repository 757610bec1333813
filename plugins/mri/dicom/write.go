package dicom

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"math/big"
	"slices"
	"strconv"

	"github.com/suyashkumar/dicom"
	"github.com/suyashkumar/dicom/pkg/tag"
	"github.com/suyashkumar/dicom/pkg/uid"
	"gonum.org/v1/gonum/spatial/r3"
)

// manufacturer marks what [Derived.Encode] wrote.
const manufacturer = "suffice"

const (
	mrImageStorage   = "1.2.840.10008.5.1.4.1.1.4"
	secondaryCapture = "1.2.840.10008.5.1.4.1.1.7"
)

// A Derived image is one slice of a result. It names no patient and no date.
type Derived struct {
	// Study is any text that is equal for the images of one result. All UIDs follow from it.
	Study                string
	Series, Instance     int
	Description, Comment string // at most 64 and 1,024 characters of ASCII

	Rows, Columns int
	Pixels        []uint16
	Slope         float64 // the value of a pixel of 1
	Window        float64 // the value that shows as white

	Voxel [3]float64
	Is3D  bool // the slices were encoded together
	// Plane is nil if the place is unknown. An MR image must have one, so the file is then a secondary capture.
	Plane *Plane
}

// Encode gives the file, in explicit little-endian syntax.
func (d Derived) Encode() ([]byte, error) {
	values := d.common()
	if d.Plane != nil {
		d.addPlace(values)
	} else {
		values[tag.ConversionType], values[tag.PatientOrientation], values[tag.RescaleType] = texts("WSD"), texts(""), texts("US")
		values[tag.SOPClassUID] = texts(secondaryCapture)
	}
	values[tag.MediaStorageSOPClassUID], values[tag.MediaStorageSOPInstanceUID] = values[tag.SOPClassUID], values[tag.SOPInstanceUID]
	if d.Voxel[0] > 0 && d.Voxel[1] > 0 {
		values[tag.PixelSpacing] = decimals(d.Voxel[0], d.Voxel[1])
	}
	pixels, err := binary.Append(nil, binary.LittleEndian, d.Pixels)
	values[tag.PixelData] = dicom.PixelDataInfo{IntentionallyUnprocessed: true, UnprocessedValueData: pixels}
	var set dicom.Dataset
	for t, value := range values {
		element, errElement := dicom.NewElement(t, value)
		set.Elements, err = append(set.Elements, element), errors.Join(err, errElement)
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(set.Elements, func(a, b *dicom.Element) int { return a.Tag.Compare(b.Tag) })
	var file bytes.Buffer
	err = dicom.Write(&file, set)
	return file.Bytes(), err
}

func (d Derived) common() map[tag.Tag]any {
	series, instance := strconv.Itoa(d.Series), strconv.Itoa(d.Instance)
	values := map[tag.Tag]any{
		tag.FileMetaInformationVersion: []byte{0, 1}, tag.TransferSyntaxUID: texts(uid.ExplicitVRLittleEndian),
		tag.ImplementationClassUID: newUID(manufacturer),

		tag.ImageType: texts("DERIVED", "SECONDARY", "OTHER"), tag.Modality: texts("MR"), tag.Manufacturer: texts(manufacturer),
		tag.StudyInstanceUID: newUID(d.Study), tag.SeriesInstanceUID: newUID(d.Study + "/" + series),
		tag.SOPInstanceUID: newUID(d.Study + "/" + series + "/" + instance),
		tag.SeriesNumber:   texts(series), tag.InstanceNumber: texts(instance),
		tag.SeriesDescription: texts(d.Description), tag.DerivationDescription: texts(d.Comment), tag.ImageComments: texts(d.Comment),

		tag.SamplesPerPixel: []int{1}, tag.PhotometricInterpretation: texts("MONOCHROME2"), tag.Rows: []int{d.Rows}, tag.Columns: []int{d.Columns},
		tag.BitsAllocated: []int{16}, tag.BitsStored: []int{16}, tag.HighBit: []int{15}, tag.PixelRepresentation: []int{0},
		tag.RescaleIntercept: decimals(0), tag.RescaleSlope: decimals(d.Slope),
		// The usual function takes 1 from the width, and a scanner's units may be far smaller than that.
		tag.WindowCenter: decimals(d.Window / 2), tag.WindowWidth: decimals(d.Window), tag.VOILUTFunction: texts("LINEAR_EXACT"),
	}
	for _, unknown := range []tag.Tag{
		tag.PatientName, tag.PatientID, tag.PatientBirthDate, tag.PatientSex, tag.StudyDate, tag.StudyTime, tag.StudyID,
		tag.AccessionNumber, tag.ReferringPhysicianName, tag.Laterality,
	} {
		values[unknown] = texts("")
	}
	return values
}

func (d Derived) addPlace(values map[tag.Tag]any) {
	parts := func(v r3.Vec) []float64 { return []float64{v.X, v.Y, v.Z} }
	values[tag.SOPClassUID], values[tag.FrameOfReferenceUID] = texts(mrImageStorage), newUID(d.Study+"/frame")
	values[tag.ImagePositionPatient] = decimals(parts(d.Plane.Corner)...)
	values[tag.ImageOrientationPatient] = decimals(append(parts(r3.Unit(d.Plane.Across)), parts(r3.Unit(d.Plane.Down))...)...)
	values[tag.ScanningSequence], values[tag.SequenceVariant] = texts("RM"), texts("NONE") // research mode
	values[tag.MRAcquisitionType], values[tag.InPlanePhaseEncodingDirection] = texts("2D"), texts("ROW")
	if d.Is3D {
		values[tag.MRAcquisitionType] = texts("3D")
	}
	for _, unknown := range []tag.Tag{
		tag.ScanOptions, tag.RepetitionTime, tag.EchoTime, tag.EchoTrainLength, tag.PatientPosition, tag.PositionReferenceIndicator, tag.SliceThickness,
	} {
		values[unknown] = texts("")
	}
	if d.Voxel[2] > 0 {
		values[tag.SliceThickness] = decimals(d.Voxel[2])
	}
}

func texts(values ...string) []string { return values }

// decimals keeps within the 16 characters of a decimal string.
func decimals(values ...float64) (texts []string) {
	for _, v := range values {
		texts = append(texts, strconv.FormatFloat(v, 'g', 9, 64))
	}
	return texts
}

// newUID is under the root 2.25, which is for numbers of 128 bits.
func newUID(seed string) []string {
	sum := sha256.Sum256([]byte(seed))
	return texts("2.25." + new(big.Int).SetBytes(sum[:16]).String())
}
