package dev.berth.portal.web;

import io.javalin.http.Context;
import io.javalin.http.HandlerType;

import java.util.function.Consumer;

/**
 * Where sections declare their routes. Paths may have {parameters}. Only a GET may change nothing.
 */
public interface Routes {
    /** The handler runs only for a signed-in user, and never for another site's form. */
    void add(HandlerType method, String path, Consumer<Visitor> handler);

    /** A GET that needs no user, and so must show nothing of the cluster. */
    void open(String path, Consumer<Context> handler);

    default void get(String path, Consumer<Visitor> handler) {
        add(HandlerType.GET, path, handler);
    }

    default void post(String path, Consumer<Visitor> handler) {
        add(HandlerType.POST, path, handler);
    }
}
