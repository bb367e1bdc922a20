package dev.berth.portal;

import dev.berth.portal.web.Problem;
import dev.berth.portal.web.Routes;
import dev.berth.portal.web.Section;

import io.javalin.http.Context;

import java.io.InputStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Styles and scripts, from the jar. They are the same for everyone, so they need no user. */
final class Assets implements Section {
    private static final String HTMX =
            "/META-INF/resources/webjars/htmx.org/2.0.10/dist/htmx.min.js";
    private static final Pattern NAME = Pattern.compile("[a-z.-]+\\.(css|js|svg)");
    private static final Map<String, String> TYPES =
            Map.of("css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    @Override
    public void addTo(Routes routes) {
        routes.open("/static/{name}", Assets::serve);
    }

    private static void serve(Context http) {
        Matcher name = NAME.matcher(http.pathParam("name"));
        InputStream content =
                name.matches()
                        ? Assets.class.getResourceAsStream(
                                name.group().equals("htmx.js") ? HTMX : "static/" + name.group())
                        : null;
        if (content == null) {
            throw Problem.notFound("nothing is at this address");
        }
        http.contentType(TYPES.get(name.group(1)) + "; charset=utf-8")
                .header("Cache-Control", "max-age=300")
                .result(content);
    }
}
