package millrace.kafka.source.envelope;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.io.StringWriter;

/** Strict reads of the token that a parser stands on. */
final class Json {
    /** PostgreSQL's longest number has 147,455 digits. */
    static final int MOST_DIGITS = 200_000;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNumberLength(MOST_DIGITS)
                    .maxNestingDepth(64)
                    .build())
            .build();

    private Json() {}

    /** It stands on its first token. */
    static JsonParser at(byte[] bytes, int offset) throws IOException {
        JsonParser parser = FACTORY.createParser(bytes, offset, bytes.length - offset);
        parser.nextToken();
        return parser;
    }

    static void expect(JsonParser json, JsonToken token, String what) {
        if (!json.hasToken(token)) {
            throw Unreadable.malformed("there is something else where " + what + " belongs");
        }
    }

    /** Moves to the value of an object's next member, and returns false at the object's end. */
    static boolean nextMember(JsonParser json) throws IOException {
        return json.nextFieldName() != null && json.nextToken() != null;
    }

    static String text(JsonParser json) throws IOException {
        expect(json, JsonToken.VALUE_STRING, "a text");
        String text = json.getText();
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at)) && Character.isBmpCodePoint(text.codePointAt(at++))) {
                throw Unreadable.malformed("a text holds half of a character");
            }
        }
        return text;
    }

    static long whole(JsonParser json) throws IOException {
        expect(json, JsonToken.VALUE_NUMBER_INT, "a whole number");
        return json.getLongValue();
    }

    static byte[] bytes(JsonParser json) throws IOException {
        expect(json, JsonToken.VALUE_STRING, "a text in base64");
        return json.getBinaryValue();
    }

    /** A number as it is written. One that is not finite is written as a text. */
    static String floating(JsonParser json) throws IOException {
        String text = json.getText();
        if (!json.currentToken().isNumeric() && !text.matches("NaN|-?Infinity")) {
            throw Unreadable.malformed("there is something else where a number belongs");
        }
        return text;
    }

    /** The whole value as JSON, with each number as it is written. */
    static String copy(JsonParser json) throws IOException {
        StringWriter text = new StringWriter();
        try (var out = FACTORY.createGenerator(text)) {
            for (int depth = 0; ; json.nextToken()) {
                JsonToken token = json.currentToken();
                if (token.isNumeric()) {
                    out.writeNumber(json.getText());
                } else {
                    out.copyCurrentEvent(json);
                }
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                if (depth == 0) {
                    break;
                }
            }
        }
        return text.toString();
    }

    /** 0 for anything else, which a time or a place in a log may be. */
    static long numberOrZero(JsonParser json) throws IOException {
        json.skipChildren();
        return json.hasToken(JsonToken.VALUE_NUMBER_INT) ? json.getLongValue() : 0;
    }
}
