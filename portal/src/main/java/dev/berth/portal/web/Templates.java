package dev.berth.portal.web;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;

import java.util.Map;

/**
 * The compiled templates. Each escapes what it is given according to where that stands in the HTML.
 */
public final class Templates {
    private static final TemplateEngine ENGINE =
            TemplateEngine.createPrecompiled(
                    null, ContentType.Html, null, "dev.berth.portal.templates");

    private Templates() {}

    public static String render(String name, Map<String, Object> parameters) {
        StringOutput output = new StringOutput();
        ENGINE.render(name, parameters, output);
        return output.toString();
    }
}
