package io.pocketbus.azure.admin;

import com.azure.core.util.Context;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.ServiceBusException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/**
 * The XML of one administration call. The SDK sends every rule value as text, and has no field for some settings and
 * counts, so those are written into its request and read from its answer.
 */
final class AtomExchange {
    private final boolean update;
    private final List<Consumer<Element>> edits = new ArrayList<>();
    private final Map<String, Element> entries = new HashMap<>();
    private Consumer<Element> answerCheck = answer -> {};

    /** An update is a creation with If-Match. The SDK's own update would reset a subscription's time to live. */
    AtomExchange(boolean update) {
        this.update = update;
    }

    Context context() {
        return AtomPolicy.contextOf(this);
    }

    /** As {@link #context}, for looking up a queue or topic. They share one address, and the SDK trips over the other. */
    Context expecting(String kind, String name) {
        answerCheck = answer -> {
            if (all(answer, kind + "Description").isEmpty()) {
                throw new MessagingEntityNotFoundException(
                        kind + " '" + name + "' does not exist. Check its name and kind, or create it.");
            }
        };
        return context();
    }

    /** Adds a change to the description that the request carries. */
    void beforeSending(Consumer<Element> edit) {
        edits.add(edit);
    }

    /** Returns the entry of the answer that has the title. */
    Element entry(String name) {
        Element entry = entries.get(name);
        if (entry == null) {
            throw new ServiceBusException("The service's answer has no entry for '" + name + "'.");
        }
        return entry;
    }

    boolean isUpdate() {
        return update;
    }

    boolean hasEdits() {
        return !edits.isEmpty();
    }

    byte[] edit(byte[] request) {
        Document document = parse(request);
        Element description =
                all(all(document.getDocumentElement(), "content").get(0), "*").get(0);
        edits.forEach(edit -> edit.accept(description));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            TransformerFactory.newDefaultInstance()
                    .newTransformer()
                    .transform(new DOMSource(document), new StreamResult(bytes));
        } catch (TransformerException e) {
            throw new ServiceBusException("The request could not be written as XML.", e);
        }
        return bytes.toByteArray();
    }

    /** Takes an entry, or a page of a list. */
    void addAnswer(byte[] answer) {
        Element root = parse(answer).getDocumentElement();
        answerCheck.accept(root);
        for (Element entry : root.getLocalName().equals("entry") ? List.of(root) : all(root, "entry")) {
            entries.put(text(entry, "title"), entry);
        }
    }

    /** Returns the descendants of that name, in any namespace. */
    static List<Element> all(Element parent, String name) {
        NodeList nodes = parent.getElementsByTagNameNS("*", name);
        int count = nodes.getLength();
        List<Element> elements = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            elements.add((Element) nodes.item(i));
        }
        return elements;
    }

    static @Nullable String text(Element parent, String name) {
        List<Element> found = all(parent, name);
        return found.isEmpty() ? null : found.get(0).getTextContent();
    }

    private static Document parse(byte[] xml) {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            return factory.newDocumentBuilder().parse(new ByteArrayInputStream(xml));
        } catch (ParserConfigurationException | SAXException | IOException e) {
            throw new ServiceBusException("An administration request or its answer is not well-formed XML.", e);
        }
    }
}
