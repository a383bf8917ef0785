<!-- A few options side by side. They are radio buttons, so the arrow keys work. -->
<script lang="ts" generics="Value extends string">
  interface Props {
    label: string;
    options: Record<Value, string>;
    value: Value;
    onchange: (value: Value) => unknown;
  }
  let { label, options, value, onchange }: Props = $props();
  const name = $props.id();
</script>

<div role="radiogroup" aria-label={label}>
  {#each Object.keys(options) as Value[] as option (option)}
    <label>
      <input type="radio" {name} checked={option === value} onchange={() => onchange(option)} />
      {options[option]}
    </label>
  {/each}
</div>

<style>
  div {
    display: inline-flex;
    flex: none;
    padding: 2px;
    border-radius: 8px;
    background: var(--pressed);
  }

  label {
    position: relative;
    padding: 3px 10px;
    border-radius: 6px;
    color: var(--muted);
    font-size: 13px;
    font-weight: 500;
  }

  label:has(:checked) {
    background: light-dark(#fff, #383a45);
    color: var(--text);
    box-shadow: 0 1px 2px #0000001a;
  }

  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
  }

  input {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    margin: 0;
    opacity: 0;
    cursor: pointer;
  }
</style>
