package dev.berth.formats.inventory;

import dev.berth.formats.text.Texts;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * An element of an XML file. A DOCTYPE is skipped: nothing is fetched and no entity is defined.
 * Names have no namespace prefix.
 */
public final class XmlElement {
    private static final int MAX_DEPTH = 64;
    private static final int MAX_ELEMENTS = 4_000_000;

    private final String name;
    private final Place place;
    private final Map<String, String> attributes = new LinkedHashMap<>();
    private final List<XmlElement> children = new ArrayList<>();
    private final StringBuilder text = new StringBuilder(0);

    private XmlElement(XMLStreamReader reader, Place place) {
        this.name = reader.getLocalName();
        this.place = place;
        for (int at = 0; at < reader.getAttributeCount(); at++) {
            attributes.put(reader.getAttributeLocalName(at), reader.getAttributeValue(at));
        }
    }

    /** The root element. Blank lines before it, and whatever follows it, are passed over. */
    public static XmlElement read(Source source) {
        String text = source.text().stripLeading();
        int skipped =
                (int)
                        source.text()
                                .chars()
                                .limit(source.text().length() - text.length())
                                .filter(character -> character == '\n')
                                .count();
        try {
            return read(
                    factory().createXMLStreamReader(new java.io.StringReader(text)),
                    source,
                    skipped);
        } catch (XMLStreamException fault) {
            int line = fault.getLocation() == null ? 1 : fault.getLocation().getLineNumber();
            String message = String.valueOf(fault.getMessage()).replaceFirst("(?s).*Message: ", "");
            throw source.at(Math.max(1, line) + skipped)
                    .fault(
                            "the XML is damaged or cut short; save the tool's whole output again ("
                                    + Texts.printable(message)
                                    + ")");
        } catch (java.util.MissingResourceException fault) {
            // The JDK's parser lacks the words for some faults within a DOCTYPE.
            throw source.at(skipped + 1).fault("the XML's DOCTYPE is damaged; remove it");
        }
    }

    private static XMLInputFactory factory() {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
        // With no DTD these would only count the likes of &quot;, which the file's size bounds.
        factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
        factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
        return factory;
    }

    private static XmlElement read(XMLStreamReader reader, Source source, int skipped)
            throws XMLStreamException {
        Deque<XmlElement> open = new ArrayDeque<>();
        int count = 0;
        while (reader.hasNext()) {
            int event = reader.next();
            if (event == XMLStreamConstants.START_ELEMENT) {
                Place place = source.at(reader.getLocation().getLineNumber() + skipped);
                if (open.size() == MAX_DEPTH || ++count > MAX_ELEMENTS) {
                    throw place.fault(
                            "the XML is too large; the limits are %d levels and %d elements"
                                    .formatted(MAX_DEPTH, MAX_ELEMENTS));
                }
                XmlElement element = new XmlElement(reader, place);
                if (!open.isEmpty()) {
                    open.getLast().children.add(element);
                }
                open.addLast(element);
            } else if (event == XMLStreamConstants.END_ELEMENT) {
                XmlElement closed = open.removeLast();
                if (open.isEmpty()) {
                    return closed;
                }
            } else if (reader.isCharacters() && !open.isEmpty() && !reader.isWhiteSpace()) {
                open.getLast().text.append(reader.getText());
            } else if (reader.isCharacters() && !open.isEmpty() && !open.getLast().text.isEmpty()) {
                open.getLast().text.append(reader.getText());
            }
        }
        throw source.at(0).fault("the XML has no elements");
    }

    public String name() {
        return name;
    }

    public Place place() {
        return place;
    }

    /** The attribute's value; empty if there is none. */
    public String attribute(String key) {
        return attributes.getOrDefault(key, "");
    }

    public List<XmlElement> children() {
        return Collections.unmodifiableList(children);
    }

    public List<XmlElement> children(String childName) {
        return children.stream().filter(child -> child.name.equals(childName)).toList();
    }

    /** The first element at this path of names below this one. */
    public Optional<XmlElement> child(String... path) {
        Optional<XmlElement> found = Optional.of(this);
        for (String step : path) {
            found = found.flatMap(parent -> parent.children(step).stream().findFirst());
        }
        return found;
    }

    /** The stripped text of this element, or of the one at the path; empty if there is none. */
    public String text(String... path) {
        return child(path).map(element -> element.text.toString().strip()).orElse("");
    }
}
