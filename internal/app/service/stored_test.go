package service_test

import (
	"archive/zip"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
)

var pin = flag.Bool("pin", false, "write the store of a new format to testdata; never replace one that has been released")

// TestEveryReleasedStoreOpens lists the runs of stores that releases wrote, verifies them, and uses their calibration.
func TestEveryReleasedStoreOpens(t *testing.T) {
	if *pin {
		pinStore(t, fmt.Sprintf("testdata/store-format-%d.zip", record.Format))
	}
	for format := 1; format <= record.Format; format++ {
		s, home, ctx := &site{T: t, builtins: toys, unseen: t.TempDir()}, t.TempDir(), t.Context()
		archive := fixture.Must(zip.OpenReader(fmt.Sprintf("testdata/store-format-%d.zip", format)))
		s.must(os.CopyFS(filepath.Join(home, "store"), archive))
		s.must(archive.Close())
		s.open(home)
		s.must(writeToys(s.unseen, 10, 16, 2))

		runs, _, err := s.Runs(ctx, "", 10)
		if s.must(err); len(runs) != 2 || runs[0].Outcome != record.Uncertified || runs[1].Outcome != record.Cleared {
			t.Fatalf("format %d lists %+v", format, runs)
		}
		if v := fixture.Must(s.Verify(ctx, "cleared", nil)); !v.Matches {
			t.Errorf("format %d: %q", format, v.Differences)
		}
		then, now := s.wait("cleared"), s.wait(s.start("", 0))
		if now.Calibration != then.Calibration || now.Cost != then.Cost || record.Sentence(now) != record.Sentence(then) {
			t.Errorf("format %d: the stored run says %q, and a new one %q", format, record.Sentence(then), record.Sentence(now))
		}
		calibration := fixture.Must(s.Calibration(ctx, then.Calibration))
		if m := fixture.Must(s.Monitor(ctx, calibration, s.protocol().Spec)); m.Runs != 3 || m.Audited != 1 {
			t.Errorf("format %d monitors %+v", format, m)
		}
	}
}

func pinStore(t *testing.T, path string) {
	s := newSiteWithProcesses(t)
	s.wait(s.start("cleared", 0))
	s.wait(s.start("audited", 1, adding("shadow: true")...))
	fixture.Must(s.Records.Collect(t.Context(), time.Now()))
	file := fixture.Must(os.Create(path))
	archive := zip.NewWriter(file)
	s.must(archive.AddFS(os.DirFS(filepath.Join(s.Home, "store"))))
	s.must(archive.Close())
	s.must(file.Close())
}

func TestARunThatWasOpenInFormat1Ends(t *testing.T) {
	t.Parallel()
	s, home, ctx := &site{T: t, builtins: toys}, t.TempDir(), t.Context()
	archive := fixture.Must(zip.OpenReader("testdata/store-format-1.zip"))
	s.must(os.CopyFS(filepath.Join(home, "store"), archive))
	s.must(archive.Close())
	s.open(home)
	then := s.wait("cleared")
	s.must(s.Records.Store.Delete(ctx, "runs/cleared/certificate.json"))
	fixture.Must(s.Start(ctx, service.Start{Protocol: s.protocol(), ID: "cleared"}))
	now := s.wait("cleared")
	if record.Sentence(now) != record.Sentence(then) || s.differences("cleared", nil) != "" {
		t.Errorf("it ended as %q, and now as %q: %s", record.Sentence(then), record.Sentence(now), s.differences("cleared", nil))
	}
}
