package embedded

import (
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"go.temporal.io/server/common/log"
	"go.temporal.io/server/common/log/tag"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// A serverLog writes the server's errors to a file.
type serverLog struct {
	log.Logger
	stopping *atomic.Bool // each start has its own
}

// openLog appends to the file at path, which it empties if it has grown large.
func openLog(path string) (serverLog, error) {
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if info, err := os.Stat(path); err == nil && info.Size() > 1<<20 {
		flags |= os.O_TRUNC
	}
	file, err := os.OpenFile(path, flags, 0o600)
	if err != nil {
		return serverLog{}, err
	}
	core := zapcore.NewCore(zapcore.NewJSONEncoder(log.DefaultZapEncoderConfig), file, zapcore.ErrorLevel)
	return serverLog{Logger: log.NewZapLogger(zap.New(core, zap.ErrorOutput(file)))}, nil
}

type fatal struct{ error }

// Fatal panics where Temporal's own logger would exit, so that a server that cannot start gives an error.
func (l serverLog) Fatal(message string, tags ...tag.Tag) {
	l.Error(message, tags...)
	if l.stopping.Load() { // a service that is stopped before it has begun to serve calls that fatal, in a goroutine of its own
		return
	}
	err := errors.New(message)
	for _, t := range tags {
		if cause, ok := t.Value().(error); ok {
			err = fmt.Errorf("%s: %w", message, cause)
		}
	}
	panic(fatal{err})
}

func recoverFatal(err *error) {
	switch cause := recover().(type) {
	case nil:
	case fatal:
		*err = cause.error
	default:
		panic(cause)
	}
}
