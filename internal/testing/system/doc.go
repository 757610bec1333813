// Package system has only tests and benchmarks. They run the whole program as real processes, with real servers and a
// real browser, and kill them.
package system
