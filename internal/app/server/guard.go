package server

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// guard refuses what a page from another site can make a browser send: a request with a foreign Origin, or one under a
// name that the other site has pointed at this machine.
func guard(names []string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("X-Frame-Options", "DENY")
		w.Header().Set("Referrer-Policy", "same-origin")
		switch {
		case !knownHost(r.Host, names):
			fail(w, refusal(http.StatusForbidden, "this server does not answer to the name %.100q; start it with --allow-host for that name", r.Host))
		case !sameOrigin(r):
			fail(w, refusal(http.StatusForbidden, "this server takes no requests from pages of other origins"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func knownHost(host string, names []string) bool {
	name := (&url.URL{Host: host}).Hostname()
	if _, err := netip.ParseAddr(name); err == nil {
		return true // nobody can point an address elsewhere
	}
	return slices.ContainsFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
}

func sameOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return origin == "" || origin == "http://"+r.Host || origin == "https://"+r.Host
}

// withToken admits callers who send token as a bearer token.
func withToken(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") || !sameSecret(given, token) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			fail(w, refusal(http.StatusUnauthorized, `send the server's token in the header "Authorization: Bearer TOKEN"`))
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

const cookieName = "suffice-temporal-ui"

// withCookie admits browsers that have once followed a link with ?key=key. It serves pages that cannot send a bearer token.
// Browsers show a cookie to every port of its host, so key must not be the server's token.
func withCookie(key string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if sameSecret(r.URL.Query().Get("key"), key) {
			http.SetCookie(w, &http.Cookie{Name: cookieName, Value: key, Path: "/", HttpOnly: true, Secure: r.TLS != nil, SameSite: http.SameSiteStrictMode})
			http.Redirect(w, r, "/", http.StatusSeeOther)
			return
		}
		if cookie, err := r.Cookie(cookieName); err != nil || !sameSecret(cookie.Value, key) {
			fail(w, refusal(http.StatusUnauthorized, "open Temporal's UI by its link in the dashboard"))
			return
		}
		next.ServeHTTP(w, r)
	})
}

// dropCookie shuts a browser out again, from any port of the host.
func dropCookie(w http.ResponseWriter, _ *http.Request) {
	http.SetCookie(w, &http.Cookie{Name: cookieName, Path: "/", MaxAge: -1})
	w.WriteHeader(http.StatusNoContent)
}

func sameSecret(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}
