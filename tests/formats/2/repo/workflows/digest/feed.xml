<rss version="2.0"><channel><title>Town</title>
<item><title>Bridge reopens</title><link>https://example.com/bridge</link>
<description>The harbour bridge reopens to walkers on Monday after repairs to its deck. Cars must wait for the spring,
since the council has yet to test the cables that hold it up.</description></item>
<item><title>Library opens on Sundays</title><link>https://example.com/library</link></item>
</channel></rss>
