package conformal

import "testing"

func TestParseTarget(t *testing.T) {
	for text, want := range map[string]string{
		"psnr>=33": "psnr >= 33", " PSNR ≥ 33.50 ": "psnr >= 33.5", "distance\u00a0≤\u00a03e6": "distance <= 3000000",
		"nmse<=.001": "nmse <= 0.001", "gain >= −2": "gain >= -2",
	} {
		if got := throughJSON(must(ParseTarget(text))); got.String() != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
	for text, want := range map[string]string{
		"psnr": "quotes", ">=3": "no metric", "psnr>33": `compares with ">"`, "psnr=>33": `"=>"`, "ssim>=0,9": "decimal point",
		"psnr>=33dB": "no unit", "psnr>=nan": "finite", "psnr>=": "finite", "1<=x<=2": "finite",
	} {
		_, err := ParseTarget(text)
		wantRefusal(t, err, want)
	}
}
