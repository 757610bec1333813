package record

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
)

// Repair rebuilds what can be derived from the rest of the store, and lists all the damage that it found.
// It removes only what is made again when it is next needed, and never a measurement or a decision.
func (r Records) Repair(ctx context.Context) ([]Damage, error) {
	before, err := r.check(ctx)
	if err != nil {
		return nil, err
	}
	if len(before.problems) == 0 {
		return []Damage{}, nil
	}
	if err := before.rebuildRules(ctx); err != nil {
		return nil, err
	}
	for key := range before.problems {
		if err := before.repair(ctx, key); err != nil && !IsLost(err) {
			return nil, fmt.Errorf("repairing %s: %w", key, err)
		}
	}
	after, err := r.check(ctx)
	if err != nil {
		return nil, err
	}
	maps.Copy(before.problems, after.problems)
	damages := before.damages()
	for i, damage := range damages {
		damages[i].Repaired = after.problems[damage.Key] == ""
		if !damages[i].Repaired {
			damages[i].Remedy = lastResort(damage.Key)
		}
	}
	return damages, nil
}

// isDisposable reports whether a document is made again when it is missing.
func isDisposable(key string) bool {
	isCopy := strings.HasPrefix(key, monitorPrefix) && path.Base(key) == "latest.json"
	return isCopy || key == identityKey || strings.HasPrefix(key, cachePrefix) || isRuleKey(key)
}

func isRuleKey(key string) bool {
	return strings.HasPrefix(key, calibrationPrefix) && path.Base(path.Dir(key)) == "rules"
}

func isCurrentKey(key string) bool {
	return strings.HasPrefix(key, protocolPrefix) && path.Base(path.Dir(key)) == "current"
}

func isShownKey(key string) bool {
	return strings.HasPrefix(key, protocolPrefix) && path.Base(key) == "shown.json"
}

func isCertificateKey(key string) bool {
	return strings.HasPrefix(key, runPrefix) && path.Base(key) == "certificate.json"
}

// users lists the documents that name a blob.
func (in *inspector) users(blob string) (keys []string) {
	for key, names := range in.names {
		if slices.Contains(names, blob) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (in *inspector) remedy(key string) string {
	users := in.users(key)
	isSpare := blobKey.MatchString(key) && !slices.ContainsFunc(users, func(user string) bool { return !isDisposable(user) })
	isRule := slices.ContainsFunc(users, isRuleKey)
	if isSpare || isRule || isDisposable(key) || isCertificateKey(key) || isShownKey(key) || strings.HasPrefix(key, indexPrefix) {
		return `run "suffice check --repair"`
	}
	return lastResort(key)
}

func lastResort(key string) string {
	if strings.HasPrefix(key, runPrefix) {
		return fmt.Sprintf(`restore it from a backup, or remove the run with "suffice runs delete %s"`, runOf(key))
	}
	return "restore it from a backup, or calibrate its protocol again"
}

func (in *inspector) repair(ctx context.Context, key string) error {
	switch {
	case isDisposable(key):
		if _, err := (Document[any]{in.Store, key}).read(ctx); err == nil { // a rule that has been rebuilt
			return nil
		}
		return in.Store.Delete(ctx, key)
	case strings.HasPrefix(key, indexPrefix):
		return in.repairIndex(ctx, key)
	case isCertificateKey(key):
		return in.Run(runOf(key)).repairCertificate(ctx)
	case isShownKey(key):
		return in.repairShown(ctx, key)
	case blobKey.MatchString(key):
		return in.dropBlob(ctx, key)
	}
	return nil
}

func (in *inspector) repairIndex(ctx context.Context, key string) error {
	_, id, _ := strings.Cut(key, "=")
	request, err := in.Run(id).Request().Get(ctx)
	if IsMissing(err) {
		return in.Store.Delete(ctx, key)
	}
	if err != nil {
		return err
	}
	return in.Run(id).Index(ctx, request.Started)
}

func (r Run) repairCertificate(ctx context.Context) error {
	request, err := r.Request().Get(ctx)
	if err != nil {
		return err
	}
	// A stand-in keeps the damaged one from being read.
	h := History{Run: r, Request: &request, Certificate: &Certificate{}}
	if err := h.ReadOn(ctx); err != nil {
		return err
	}
	certificate, err := h.Derive(ctx)
	if err != nil {
		return err
	}
	return r.Certificate().Put(ctx, certificate)
}

// repairShown takes the tuning cases of every stored calibration of a protocol to have been shown. Too many only cost data.
func (in *inspector) repairShown(ctx context.Context, key string) error {
	var shown []string
	for name := range in.names {
		if path.Base(name) != "calibration.json" {
			continue
		}
		var seen Seen
		c, err := Document[Calibration]{in.Store, name}.Get(ctx)
		if err == nil && in.Shown(c.Protocol).key == key {
			err = in.JSON(ctx, c.Seen, &seen)
		}
		if err != nil && !IsLost(err) {
			return err
		}
		shown = append(shown, seen.Tuning...)
	}
	slices.Sort(shown)
	return Document[[]string]{in.Store, key}.Put(ctx, slices.Compact(shown))
}

// dropBlob removes a blob that is still bad, with the documents that name it, if all of those can be made again.
// A document that cannot be read might name it, so then it stays.
func (in *inspector) dropBlob(ctx context.Context, key string) error {
	if _, err := in.Bytes(ctx, Blob(key)); !IsLost(err) {
		return err
	}
	users := in.users(key)
	if slices.ContainsFunc(users, func(user string) bool { return !isDisposable(user) }) {
		return nil
	}
	for damaged := range in.problems {
		if !blobKey.MatchString(damaged) && !isDisposable(damaged) && !strings.HasPrefix(damaged, indexPrefix) && len(users) == 0 {
			return nil
		}
	}
	for _, each := range append(users, key) {
		if err := in.Store.Delete(ctx, each); err != nil {
			return err
		}
	}
	return nil
}

// rebuildRules derives the rules of calibrations and runs again, where their blobs or their names are damaged.
func (in *inspector) rebuildRules(ctx context.Context) error {
	for key := range in.names {
		calibration, spec, err := in.specOf(ctx, key)
		if err == nil && calibration != "" {
			name := in.Rule(calibration, spec).key
			if slices.ContainsFunc(append(slices.Concat(in.names[name], in.names[key]), name), func(k string) bool { return in.problems[k] != "" }) {
				_, err = in.RebuildRule(ctx, calibration, spec)
			}
		}
		if err != nil && !IsLost(err) && !input.IsError(err) {
			return err
		}
	}
	return nil
}

// specOf reads the calibration and the targets from a request or a calibration. Other keys have none.
func (in *inspector) specOf(ctx context.Context, key string) (calibration string, spec conformal.Spec, err error) {
	switch path.Base(key) {
	case "request.json":
		request, err := Document[Request]{in.Store, key}.Get(ctx)
		return request.Calibration, request.Spec, err
	case "calibration.json":
		c, err := Document[Calibration]{in.Store, key}.Get(ctx)
		return c.ID, c.Spec, err
	}
	return "", spec, nil
}

// DeriveRule works out a rule from a calibration's scores, and stores nothing.
func (r Records) DeriveRule(ctx context.Context, calibration string, spec conformal.Spec) (*conformal.Rule, error) {
	c, err := r.Calibration(calibration).Get(ctx)
	if err != nil {
		return nil, err
	}
	return r.rule(ctx, &c, spec)
}

// RebuildRule stores a rule again that has been damaged. It makes none for a spec that has never had one.
func (r Records) RebuildRule(ctx context.Context, calibration string, spec conformal.Spec) (Blob, error) {
	name := r.Rule(calibration, spec)
	if _, err := r.Store.Stat(ctx, name.key); err != nil {
		return "", err
	}
	rule, err := r.DeriveRule(ctx, calibration, spec)
	if err != nil {
		return "", err
	}
	blob, err := r.Shared().PutJSON(ctx, rule)
	if err != nil {
		return "", err
	}
	return blob, name.Put(ctx, blob)
}
