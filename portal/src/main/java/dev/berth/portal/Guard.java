package dev.berth.portal;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;

import dev.berth.portal.web.Backend;
import dev.berth.portal.web.Problem;
import dev.berth.portal.web.Visitor;
import dev.berth.protocol.JobWire;
import dev.berth.protocol.TokenClient;
import dev.berth.protocol.wire.RedeemResult;
import dev.berth.scheduler.job.User;

import io.javalin.http.Context;
import io.javalin.http.Cookie;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import io.javalin.http.SameSite;

import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;

/** Decides whether a request is served, and as whom. */
final class Guard {
    private static final Duration TIME_TO_SIGN_IN = Duration.ofMinutes(5);
    private static final Duration SESSION_LIFE = Duration.ofDays(7);
    private static final int WAITING_CODES = 10_000;
    private static final Pattern LOOPBACK_NAME =
            Pattern.compile("(localhost|127(\\.\\d+){3}|\\[::1])(:\\d+)?");
    private static final String BEARER = "bearer ";

    /**
     * Inline style attributes size the bars; no script can be inline, and nothing comes from
     * elsewhere.
     */
    private static final String POLICY =
            "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action"
                    + " 'self'; frame-ancestors 'none'";

    private final Backend backend;
    private final Exposure exposure;
    private final Cache<String, User> codes =
            CacheBuilder.newBuilder()
                    .expireAfterWrite(TIME_TO_SIGN_IN)
                    .maximumSize(WAITING_CODES)
                    .build();

    Guard(Backend backend, Exposure exposure) {
        this.backend = backend;
        this.exposure = exposure;
    }

    String newCode(User user) {
        String code = UUID.randomUUID().toString().replace("-", "");
        codes.put(code, user);
        return code;
    }

    /** Before every request. */
    void screen(Context http) {
        http.header("Content-Security-Policy", POLICY)
                .header("X-Content-Type-Options", "nosniff")
                .header("Referrer-Policy", "same-origin")
                .header("Cache-Control", "no-store");
        // Another site can point its own name at this machine's loopback address. With TLS, the
        // certificate stops that.
        String host = String.valueOf(http.host()).toLowerCase(Locale.ROOT);
        if (!exposure.isSecure() && !LOOPBACK_NAME.matcher(host).matches()) {
            throw new Problem(
                    HttpStatus.MISDIRECTED_REQUEST,
                    "this portal answers only as localhost; behind a proxy, start it with --proxy");
        }
    }

    void signIn(Context http) {
        User user = codes.asMap().remove(http.pathParam("code"));
        if (user == null) {
            throw new Problem(
                    HttpStatus.UNAUTHORIZED,
                    "that address has been used, or is over "
                            + TIME_TO_SIGN_IN.toMinutes()
                            + " minutes old. Run `berth portal` for a new one");
        }
        setCookie(
                http,
                backend.as(user).tokens().issue("browser", true, SESSION_LIFE).getSecret(),
                SESSION_LIFE);
        http.redirect("/", HttpStatus.SEE_OTHER);
    }

    void signOut(Visitor visitor) {
        visitor.controller().tokens().revoke(visitor.tokenId());
        setCookie(visitor.http(), "", Duration.ZERO);
        visitor.goTo("/");
    }

    /**
     * Browsers send a host's cookies to all of its ports, so each portal's has a name of its own.
     */
    private static String cookieName(Context http) {
        return "berth_session_" + http.req().getLocalPort();
    }

    private void setCookie(Context http, String value, Duration life) {
        http.cookie(
                new Cookie(
                        cookieName(http),
                        value,
                        "/",
                        (int) life.toSeconds(),
                        exposure.isSecure(),
                        true,
                        null,
                        SameSite.LAX));
    }

    Visitor admit(Context http) {
        String header = Objects.requireNonNullElse(http.header("Authorization"), "");
        boolean isBearer = header.regionMatches(true, 0, BEARER, 0, BEARER.length());
        String secret =
                isBearer
                        ? header.substring(BEARER.length()).strip()
                        : http.cookie(cookieName(http));
        RedeemResult found =
                secret == null
                        ? RedeemResult.getDefaultInstance()
                        : TokenClient.redeem(backend.channel(), secret);
        if (!found.hasToken()) {
            http.header("WWW-Authenticate", "Bearer");
            throw new Problem(
                    HttpStatus.UNAUTHORIZED,
                    isBearer
                            ? "that token is unknown, expired or revoked; `berth token --api`"
                                    + " prints a new one"
                            : "you are not signed in. Run `berth portal` and open the address that"
                                  + " it prints, or send a bearer token from `berth token --api`");
        }
        if (!isBearer && !http.method().equals(HandlerType.GET) && !isFromHere(http)) {
            throw new Problem(
                    HttpStatus.FORBIDDEN,
                    "that request came from another site, so nothing was done");
        }
        return new Visitor(
                http,
                backend.as(JobWire.decode(found.getToken().getUser())),
                backend,
                found.getToken().getId(),
                found.getRevision());
    }

    /**
     * Browsers name the origin of every request that could change something, and no page can forge
     * that.
     */
    private boolean isFromHere(Context http) {
        String origin = String.valueOf(http.header("Origin"));
        return origin.equals(exposure.proxy())
                || origin.equals((exposure.hasTls() ? "https://" : "http://") + http.host());
    }
}
