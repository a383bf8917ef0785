<script lang="ts">
  interface Props {
    label: string;
    value: string;
    hint?: string;
    secret?: boolean;
    optional?: boolean;
  }
  let { label, value = $bindable(), hint, secret = false, optional = false }: Props = $props();
</script>

<label class="labelled">
  <span>{label}</span>
  <input
    class="field"
    type={secret ? 'password' : 'text'}
    placeholder={hint}
    required={!optional}
    autocomplete="off"
    autocapitalize="off"
    spellcheck="false"
    bind:value
  />
</label>
