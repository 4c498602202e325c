package io.pocketbus.amqp.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ServiceBusAuthenticationException;
import io.pocketbus.admin.AuthorizationRule;
import io.pocketbus.admin.AuthorizationRule.Right;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Pocketbus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccessPolicyTest {
    private static final Instant LATER = Instant.parse("2200-01-01T00:00:00Z");

    private final Pocketbus bus = Pocketbus.create();
    private final AccessPolicy open = new AccessPolicy(List.of(), Map.of(), bus.admin());
    private final AccessPolicy policy = new AccessPolicy(
            List.of(new AuthorizationRule("root", "secret", null, Set.of(Right.MANAGE))),
            Map.of("named", Set.of(Right.SEND)),
            bus.admin());

    @AfterEach
    void close() {
        bus.close();
    }

    @Test
    void anOpenPolicyGrantsEverythingToAnyone() {
        for (String token :
                List.of("", "made-up", "SharedAccessSignature x", Tokens.sign("sb://h/q", "a", "b", LATER))) {
            assertThat(open.verify(token)).isEqualTo(Grant.EVERYTHING);
        }
        assertThat(open.logIn("anyone", "anything")).containsExactly(Grant.EVERYTHING);
    }

    @Test
    void aBearerTokenIsAcceptedOnlyIfItWasNamed() {
        assertThat(policy.verify("named").rights()).containsExactly(Right.SEND);
        assertThat(policy.verify("Bearer named").rights()).containsExactly(Right.SEND);
        assertThat(policy.logIn("$jwt", "named")).containsExactly(policy.verify("named"));

        assertRefused("Bearer other", "InvalidToken");
        assertRefused("secret", "InvalidToken");
        assertRefused("", "MissingToken");
    }

    @Test
    void aLoginNeedsAKeyAndItsOwnName() {
        assertThat(policy.logIn("root", "secret")).containsExactly(Grant.EVERYTHING);

        for (List<String> login : List.of(List.of("root", "guess"), List.of("other", "secret"), List.of("$jwt", "x"))) {
            assertThatThrownBy(() -> policy.logIn(login.get(0), login.get(1)))
                    .isInstanceOf(ServiceBusAuthenticationException.class);
        }
    }

    @Test
    void eitherKeyOfAnEntitysRuleHasItsRightsOnThatEntityAlone() {
        AuthorizationRule rule = new AuthorizationRule("reader", Tokens.KEY, Tokens.OTHER_KEY, Set.of(Right.LISTEN));
        bus.admin()
                .createTopic(
                        "eu/events",
                        TopicOptions.builder().authorizationRules(List.of(rule)).build());
        bus.admin().createQueue("orders");

        for (String key : List.of(Tokens.KEY, Tokens.OTHER_KEY)) {
            String token = Tokens.sign("sb://host/eu/events/subscriptions/audit", "reader", key, LATER);
            assertThat(policy.verify(token).rights()).containsExactly(Right.LISTEN);
            assertThat(open.verify(token).rights()).containsExactly(Right.LISTEN);
            assertThat(policy.logIn("reader", key))
                    .containsExactly(new Grant("eu/events", "eu/events", Set.of(Right.LISTEN), Grant.NEVER));
        }
        assertRefused(Tokens.sign("sb://host/orders", "reader", Tokens.KEY, LATER), "InvalidSignature");
        assertRefused(Tokens.sign("sb://host/", "reader", Tokens.KEY, LATER), "InvalidSignature");
    }

    @ParameterizedTest
    @CsvSource({
        "Events, true",
        "events/$management, true",
        "events/subscriptions, true",
        "events/Subscriptions/audit/$DeadLetterQueue, true",
        "events/eu, false",
        "events/eu/subscriptions/audit, false",
        "events/subscriptions2, false"
    })
    void anEntitysKeyHoldsForItsPartsButNotForAnEntityWhoseNameStartsWithItsOwn(String path, boolean covered) {
        AuthorizationRule rule = new AuthorizationRule("own", Tokens.KEY, Tokens.OTHER_KEY, Set.of(Right.LISTEN));
        bus.admin()
                .createTopic(
                        "events",
                        TopicOptions.builder().authorizationRules(List.of(rule)).build());

        List<Grant> grants = List.of(
                policy.logIn("own", Tokens.KEY).get(0),
                policy.verify(Tokens.sign("sb://host/events", "own", Tokens.KEY, LATER)),
                policy.verify(Tokens.sign("sb://host/" + path, "own", Tokens.KEY, LATER)));

        assertThat(grants).allMatch(grant -> grant.covers(path) == covered);
    }

    @ParameterizedTest
    @CsvSource({
        "sb://host, orders, true",
        "sb://host:5672/, orders, true",
        "amqp://host/Orders, orders, true",
        "host/orders, orders/$DeadLetterQueue, true",
        "sb://host/orders/$management, orders, true",
        "https://host/eu%2Forders?api-version=2021-05, eu/orders, true",
        "sb://host/events, events/Subscriptions/audit, true",
        "sb://host/orders, orders2, false",
        "sb://host/orders, '', false",
        "sb://host/orders/$deadletterqueue, orders, false",
        "sb://host/events/subscriptions/audit, events, false"
    })
    void aTokenCoversItsPathAndWhatIsBelowIt(String resource, String path, boolean covered) {
        Grant grant = policy.verify(Tokens.sign(resource, "root", "secret", LATER));

        assertThat(grant.covers(path)).isEqualTo(covered);
        assertThat(grant.expiresAt()).isEqualTo(LATER);
    }

    @Test
    void aTokenOfAnotherKeyOrKeyNameIsRefused() {
        assertRefused(Tokens.sign("sb://host/", "root", "guess", LATER), "InvalidSignature");
        assertRefused(Tokens.sign("sb://host/", "other", "secret", LATER), "InvalidSignature");
    }

    @Test
    void aTokenCannotBeWidenedOrProlonged() {
        String token = Tokens.sign("sb://host/orders", "root", "secret", LATER);

        assertRefused(token.replace("orders", ""), "InvalidSignature");
        assertRefused(token.replace("&se=", "&se=1"), "InvalidSignature");
        assertThat(policy.verify(token + "&sr=sb%3A%2F%2Fhost").covers("payments"))
                .isFalse();
    }

    @Test
    void anExpiredTokenIsRefused() {
        assertRefused(Tokens.sign("sb://host/", "root", "secret", Instant.now().minusSeconds(1)), "ExpiredToken");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SharedAccessSignature sr=a&se=1&skn=root",
                "SharedAccessSignature sr=%&sig=AA&se=1&skn=root",
                "SharedAccessSignature sr=a&sig=AA&se=soon&skn=root"
            })
    void aMalformedTokenIsRefused(String token) {
        assertRefused(token, "MalformedToken");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a;b", "a b", "a\nb"})
    void aKeyMustFitInAConnectionString(String key) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AmqpEndpoint.builder(bus).key("root", key));
    }

    private void assertRefused(String token, String reason) {
        assertThatThrownBy(() -> policy.verify(token))
                .isInstanceOf(ServiceBusAuthenticationException.class)
                .hasMessageStartingWith(reason);
    }
}
