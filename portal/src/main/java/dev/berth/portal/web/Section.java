package dev.berth.portal.web;

/** Some routes that belong together. */
public interface Section {
    void addTo(Routes routes);
}
