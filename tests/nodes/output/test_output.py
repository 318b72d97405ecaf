def ending(project, text):
    nodes = {"my-q": {"type": "input"}, "out": {"type": "output", "text": text}}
    project.workflow({"nodes": nodes, "edges": ["my-q -> out"]})


def test_the_answer_is_the_first_declared_output_that_was_reached(project):
    project.workflow("""
        nodes:
          unreached: {type: output}
          late: {type: output}
          early: {type: output}
          q: {type: input}
          bad: {type: agent, on_error: skip}
          good: {type: agent}
        edges: [q -> early, q -> good -> late, q -> bad -> unreached]
    """)
    record = project.run("Hello", replies={"bad": [{"error": 400}], "good": ["Hi"]})
    assert (record["output"], record["answer"]) == ("late", "Hi")
    assert record["outputs"] == {"q": "Hello", "early": "Hello", "good": "Hi", "late": "Hi"}


def test_its_template_sees_the_value_inputs_nodes_and_run(project):
    ending(project, "{{ value }} {{ inputs.text }} {{ nodes['my-q'] }} {{ run.id }} {{ run.date }}T{{ run.time }}")
    record = project.run("a")
    assert record["answer"] == f"a a a {record['id']} {record['started'][:16]}"


def test_structured_data_stays_so_in_outputs_and_is_json_in_the_answer(project):
    ending(project, "{{ {'words': value.split()} }}")
    record = project.run("å b")
    assert (record["outputs"]["out"], record["answer"]) == ({"words": ["å", "b"]}, '{"words": ["å", "b"]}')


def test_an_unknown_name_fails_the_run(project):
    ending(project, "{{ value['sco' ~ 're'] }}")
    error = project.run("a", code=1)["error"]
    assert (error["node"], error["kind"], "'score'" in error["message"]) == ("out", "template", True)
